import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { hashOpaqueToken } from '../auth/opaque-token.js';
import { SecretBox } from '../credentials/secret-box.js';
import { sealedAt, type SecretPath } from '../credentials/stored-secrets.js';
import { Database } from '../platform/database/database.js';
import { type FieldPath, InvalidInput } from '../platform/errors/invalid-input.js';
import type { Member, ResourceKind } from './resource-kind.js';
import type { UseDto } from './resource.dto.js';
import { type Resource, ResourceEntity } from './resource.entity.js';

/** Where a secret that the server made is kept, apart from those in the spec. */
export const generatedSecret = (name: string): SecretPath => ['generated', name];

/** Enough of a kind to read its resources. */
export type KindOf<Stored extends Resource> = Pick<ResourceKind<Stored>, 'name' | 'isVisibleTo'>;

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

  async all<Stored extends Resource>({ name: kind }: KindOf<Stored>, namespaceId: number): Promise<Stored[]> {
    return (await this.database.read.find(ResourceEntity, {
      where: { namespaceId, kind },
      order: { name: 'ASC' },
    })) as Stored[];
  }

  async find<Stored extends Resource>(
    kind: KindOf<Stored>,
    namespaceId: number,
    name: string,
  ): Promise<Stored | undefined> {
    const found: Stored | undefined = await this.findBy(kind, { namespaceId, name });
    // MySQL ignores trailing spaces when it compares.
    return found?.name === name ? found : undefined;
  }

  /** Those that exist, by name. */
  async findMany<Stored extends Resource>(
    { name: kind }: KindOf<Stored>,
    namespaceId: number,
    names: readonly string[],
  ): Promise<Map<string, Stored>> {
    const found: ResourceEntity[] = await this.database.read.findBy(ResourceEntity, {
      namespaceId,
      kind,
      name: In(names),
    });
    return new Map(found.map((resource) => [resource.name, resource as Stored]));
  }

  findById<Stored extends Resource>(kind: KindOf<Stored>, id: number): Promise<Stored | undefined> {
    return this.findBy(kind, { id });
  }

  findByToken<Stored extends Resource>(kind: KindOf<Stored>, token: string): Promise<Stored | undefined> {
    return this.findBy(kind, { tokenHash: hashOpaqueToken(token) });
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

  usesOf({ id }: Resource): Promise<UseDto[]> {
    return this.database.query(
      'SELECT r.kind, r.name FROM resource_references u JOIN resources r ON r.id = u.from_id WHERE u.to_id = ? ORDER BY r.kind, r.name',
      [id],
    );
  }

  /** Decrypts one secret, for the moment of its use. The path starts inside the spec, or is a `generatedSecret`. */
  secret({ secrets }: Resource, path: SecretPath): string | undefined {
    const sealed: string | undefined = sealedAt(secrets, path);
    return sealed && this.box.open(sealed);
  }

  private async findBy<Stored extends Resource>(
    { name: kind }: KindOf<Stored>,
    where: { id: number } | { tokenHash: string } | { namespaceId: number; name: string },
  ): Promise<Stored | undefined> {
    return ((await this.database.read.findOneBy(ResourceEntity, { ...where, kind })) as Stored | null) ?? undefined;
  }
}
