import { Injectable } from '@nestjs/common';
import { hashOpaqueToken, newOpaqueToken } from '../identity/auth/opaque-token.js';
import { audit, changedFields } from '../platform/audit/audit.js';
import type { Transaction } from '../platform/database/database.js';
import { insertRow, updateRow } from '../platform/database/rows.js';
import { InvalidInput, within } from '../platform/errors/invalid-input.js';
import { SecretBox } from '../platform/secrets/secret-box.js';
import { sealedAt, SecretKeeper, type StoredSecrets } from '../platform/secrets/stored-secrets.js';
import type { ParsedEnvelope } from './envelope.js';
import type { Accepted, ResourceKind, Saving } from './resource-kind.js';
import { generatedSecret } from './resource-store.js';
import { type Resource, ResourceEntity, ResourceReferenceEntity } from './resource.entity.js';

export interface Saved<Stored extends Resource = Resource> {
  readonly resource: Stored;
  /** Secrets that were made just now. They cannot be read again. */
  readonly shownOnce?: Readonly<Record<string, string>>;
}

/** Stores a resource with its secrets and references, inside a change whose role has been checked. */
@Injectable()
export class ResourceWriter {
  constructor(
    private readonly keeper: SecretKeeper,
    private readonly box: SecretBox,
  ) {}

  async save<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    saving: Saving<Stored>,
    metadata: ParsedEnvelope['metadata'],
  ): Promise<Saved<Stored>> {
    const { transaction, user, namespace, name, before } = saving;
    const accepted: Accepted<Stored> = await kind.accept(saving).catch((error: unknown) => {
      throw error instanceof InvalidInput ? error.under(['spec']) : error;
    });
    // A copy, because its secrets are about to be masked and the save may have to run again.
    const spec: object = structuredClone(accepted.spec);
    const content: Omit<ResourceEntity, 'id' | 'createdAt'> = {
      namespaceId: namespace.id,
      kind: kind.name,
      name,
      displayName: metadata.displayName || null,
      labels: metadata.labels ?? null,
      spec,
      state: accepted.state,
      secrets: this.secretsOf(kind, spec, accepted, before),
      tokenHash: before?.tokenHash ?? null,
      revision: (before?.revision ?? 0) + 1,
      savedByUserId: user.id,
      updatedAt: new Date(),
    };
    const resource: Stored = (await (before === undefined
      ? insertRow(transaction, ResourceEntity, { ...content, createdAt: content.updatedAt })
      : updateRow(transaction, ResourceEntity, before, content))) as Stored;

    await replaceReferences(transaction, resource.id, accepted.references ?? []);
    await kind.afterSave?.(saving, resource);
    if (before === undefined) {
      await audit(transaction, user, 'created', resource);
      return this.issueSecrets(kind, transaction, resource);
    }
    await audit(transaction, user, 'updated', resource, {
      changed: changedFields(auditedFieldsOf(kind, before), auditedFieldsOf(kind, resource)),
    });
    return { resource };
  }

  /** Makes the secrets that the server gives this kind. Any that it made before stop working. */
  async issueSecrets<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    transaction: Transaction,
    resource: Stored,
  ): Promise<Saved<Stored>> {
    if (kind.tokenPrefix === undefined && kind.generatedSecrets === undefined) return { resource };

    const token: string | undefined = kind.tokenPrefix && newOpaqueToken(kind.tokenPrefix);
    const shownOnce: Record<string, string> = token === undefined ? {} : { token };
    const sealed: Record<string, string> = { ...resource.secrets.sealed };
    for (const [name, generate] of Object.entries(kind.generatedSecrets ?? {})) {
      shownOnce[name] = generate();
      sealed[JSON.stringify(generatedSecret(name))] = this.box.seal(shownOnce[name]);
    }
    const changes: Partial<ResourceEntity> = {
      secrets: { ...resource.secrets, sealed },
      tokenHash: token && hashOpaqueToken(token),
    };
    return { resource: (await updateRow(transaction, ResourceEntity, resource, changes)) as Stored, shownOnce };
  }

  private secretsOf<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    spec: object,
    { secrets: fields = { paths: [], destination: '' } }: Accepted<Stored>,
    before?: Stored,
  ): StoredSecrets {
    const { destination, sealed } = within(['spec'], () => this.keeper.extract(spec, fields, before?.secrets));
    const generated: [string, string][] = Object.keys(kind.generatedSecrets ?? {}).flatMap((name) => {
      const kept: string | undefined = before && sealedAt(before.secrets, generatedSecret(name));
      return kept === undefined ? [] : [[JSON.stringify(generatedSecret(name)), kept]];
    });
    return { destination, sealed: { ...sealed, ...Object.fromEntries(generated) } };
  }
}

async function replaceReferences(transaction: Transaction, fromId: number, toIds: readonly number[]): Promise<void> {
  await transaction.delete(ResourceReferenceEntity, { fromId });
  await transaction.insert(
    ResourceReferenceEntity,
    [...new Set(toIds)].map((toId) => ({ fromId, toId })),
  );
}

function auditedFieldsOf<Stored extends Resource>(kind: ResourceKind<Stored>, stored: Stored): object {
  const { spec, displayName, labels, secrets } = stored;
  return { ...(kind.writtenSpec?.(stored) ?? spec), displayName, labels, secrets: secrets.sealed };
}
