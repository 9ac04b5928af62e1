import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { hashOpaqueToken } from '../identity/auth/opaque-token.js';
import { Database } from '../platform/database/database.js';
import { findRows, marksFor } from '../platform/database/rows.js';
import { type FieldPath, InvalidInput } from '../platform/errors/invalid-input.js';
import { SecretBox } from '../platform/secrets/secret-box.js';
import { sealedAt, type SecretPath } from '../platform/secrets/stored-secrets.js';
import type { Member, ResourceKind } from './resource-kind.js';
import type { UseDto } from './resource.dto.js';
import { type Resource, ResourceEntity, ResourceReferenceEntity } from './resource.entity.js';

/** Few enough that reading and presenting them keeps other requests waiting for milliseconds. */
const BATCH_SIZE: number = 50;

/** Where a secret that the server made is kept, apart from those in the spec. */
export const generatedSecret = (name: string): SecretPath => ['generated', name];

/** Enough of a kind to read its resources. */
export type KindOf<Stored extends Resource> = Pick<ResourceKind<Stored>, 'name' | 'isVisibleTo' | 'visibleAmong'>;

export function missingReference(field: FieldPath, what: string): InvalidInput {
  return new InvalidInput([{ path: field, problem: `must name ${what}`, type: 'reference_not_found' }]);
}

/** Reads resources for the server's own use. It checks no role. */
@Injectable()
export class ResourceStore {
  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
  ) {}

  all<Stored extends Resource>(kind: KindOf<Stored>, namespaceId: number): Promise<Stored[]> {
    return this.where(kind, 'namespace_id = ? ORDER BY name', [namespaceId]);
  }

  count({ name: kind }: Pick<ResourceKind, 'name'>, namespaceId: number): Promise<number> {
    return this.database.read.countBy(ResourceEntity, { namespaceId, kind });
  }

  /** By name, a few at a time. Other requests get a turn after each batch. */
  async *inBatches<Stored extends Resource>(
    kind: KindOf<Stored>,
    namespaceId: number,
    { offset, limit }: { offset: number; limit: number } = { offset: 0, limit: Infinity },
  ): AsyncGenerator<Stored[]> {
    let last: Stored | undefined;
    for (let left: number = limit; left > 0; left -= BATCH_SIZE) {
      const size: number = Math.min(left, BATCH_SIZE);
      // After the first batch it goes on by name, so that a create or a delete meanwhile repeats and skips nothing.
      const batch: Stored[] = await (last === undefined
        ? this.where(kind, 'namespace_id = ? ORDER BY name LIMIT ? OFFSET ?', [namespaceId, size, offset])
        : this.where(kind, 'namespace_id = ? AND name > ? ORDER BY name LIMIT ?', [namespaceId, last.name, size]));
      if (batch.length > 0) yield batch;
      if (batch.length < size) return;
      last = batch.at(-1);
      await setImmediate();
    }
  }

  async find<Stored extends Resource>(
    kind: KindOf<Stored>,
    namespaceId: number,
    name: string,
  ): Promise<Stored | undefined> {
    const [found] = await this.where(kind, 'namespace_id = ? AND name = ?', [namespaceId, name]);
    // MySQL ignores trailing spaces when it compares.
    return found?.name === name ? found : undefined;
  }

  /** Those that exist, by name. */
  async findMany<Stored extends Resource>(
    kind: KindOf<Stored>,
    namespaceId: number,
    names: readonly string[],
  ): Promise<Map<string, Stored>> {
    const found: Stored[] = await this.where(kind, `namespace_id = ? AND name IN (${marksFor(names)})`, [
      namespaceId,
      ...names,
    ]);
    return new Map(found.map((resource) => [resource.name, resource]));
  }

  async findById<Stored extends Resource>(kind: KindOf<Stored>, id: number): Promise<Stored | undefined> {
    return (await this.where(kind, 'id = ?', [id]))[0];
  }

  async findByToken<Stored extends Resource>(kind: KindOf<Stored>, token: string): Promise<Stored | undefined> {
    return (await this.where(kind, 'token_hash = ?', [hashOpaqueToken(token)]))[0];
  }

  /** What a field of a spec names. A reference that the resource had before survives the loss of sight of it. */
  async referenced<Stored extends Resource>(
    kind: KindOf<Stored>,
    saving: Member & { readonly before?: Resource },
    name: string,
    field: FieldPath,
  ): Promise<Stored> {
    const found: Stored | undefined = await this.find(kind, saving.namespace.id, name);
    if (found !== undefined && (kind.isVisibleTo?.(found, saving) ?? true)) return found;
    if (found !== undefined && saving.before !== undefined) {
      const { kind: userKind, name: userName } = saving.before;
      if ((await this.usesOf(found)).some((use) => use.kind === userKind && use.name === userName)) return found;
    }
    throw missingReference(field, `an existing ${kind.name} of this namespace`);
  }

  async usesOf(resource: Resource): Promise<UseDto[]> {
    return (await this.usesOfAll([resource]))[0]!;
  }

  /** What uses each of them, in their order. */
  async usesOfAll(resources: readonly Resource[]): Promise<UseDto[][]> {
    const uses: Map<number, UseDto[]> = new Map(resources.map(({ id }) => [id, []]));
    const rows: (UseDto & { usedId: number })[] = await this.database.read
      .createQueryBuilder(ResourceReferenceEntity, 'u')
      .innerJoin(ResourceEntity, 'r', 'r.id = u.fromId')
      .select(['u.toId AS usedId', 'r.kind AS kind', 'r.name AS name'])
      .where({ toId: In([...uses.keys()]) })
      .orderBy({ 'r.kind': 'ASC', 'r.name': 'ASC' })
      .getRawMany();
    for (const { usedId, kind, name } of rows) uses.get(usedId)!.push({ kind, name });
    return resources.map(({ id }) => uses.get(id)!);
  }

  async idsUsedBy({ id }: Resource): Promise<number[]> {
    const references: ResourceReferenceEntity[] = await this.database.read.find(ResourceReferenceEntity, {
      where: { fromId: id },
      order: { toId: 'ASC' },
    });
    return references.map(({ toId }) => toId);
  }

  /** Decrypts one secret, for the moment of its use. The path starts inside the spec, or is a `generatedSecret`. */
  secret({ secrets }: Resource, path: SecretPath): string | undefined {
    const sealed: string | undefined = sealedAt(secrets, path);
    return sealed && this.box.open(sealed);
  }

  /** Every event reads several resources, so this is plain SQL. `bench/stores.mjs` measures what that saves. */
  private where<Stored extends Resource>(
    { name }: KindOf<Stored>,
    condition: string,
    parameters: unknown[],
  ): Promise<Stored[]> {
    return findRows(this.database.read, ResourceEntity, `kind = ? AND ${condition}`, [name, ...parameters]) as Promise<
      Stored[]
    >;
  }
}
