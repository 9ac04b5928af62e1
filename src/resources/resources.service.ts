import { Injectable } from '@nestjs/common';
import { type Namespace, NamespacesService } from '../identity/teams/namespaces.service.js';
import { type Action, roleAllows } from '../identity/teams/roles.js';
import { TEAM_CONTENTS, type TeamContent } from '../identity/teams/team-contents.js';
import type { User } from '../identity/teams/user.entity.js';
import { audit } from '../platform/audit/audit.js';
import type { Reader, Transaction } from '../platform/database/database.js';
import { ApiError, badRequest, conflict, notFound } from '../platform/errors/api-error.js';
import { InvalidInput } from '../platform/errors/invalid-input.js';
import { Extends } from '../platform/extensions.js';
import type { JsonText } from '../platform/json/json-text.js';
import type { Page, PageQuery } from '../platform/validation/paging.js';
import type { SaveOptions } from '../platform/validation/save-options.js';
import { parseEnvelope } from './envelope.js';
import type { Member, ResourceKind } from './resource-kind.js';
import { type KindOf, ResourceStore } from './resource-store.js';
import { ResourceWriter, type Saved } from './resource-writer.js';
import { type Consequences, MAX_RESOURCES_OF_A_KIND, type UseDto } from './resource.dto.js';
import { type Resource, ResourceEntity } from './resource.entity.js';
import { retireToken } from './retired-tokens.js';

/** The caller, and the namespace that the address names. */
export interface Scope {
  readonly user: User;
  readonly namespace: string;
}

export type Found<Stored extends Resource = Resource> = Saved<Stored> & Member;

/** Workbench resources as users reach them: by role, and only those that they may see. */
@Injectable()
@Extends(TEAM_CONTENTS)
export class ResourcesService implements TeamContent {
  readonly contentName: string = 'decisions or other resources';

  constructor(
    private readonly namespaces: NamespacesService,
    private readonly store: ResourceStore,
    private readonly writer: ResourceWriter,
  ) {}

  isHeldIn(reader: Reader, namespaceId: number): Promise<boolean> {
    return reader.existsBy(ResourceEntity, { namespaceId });
  }

  async member({ user, namespace }: Scope, action: Action): Promise<Member> {
    return { user, namespace: await this.namespaces.require(user, namespace, action) };
  }

  async list<Stored extends Resource>(kind: KindOf<Stored>, scope: Scope): Promise<Found<Stored>[]> {
    const all: Pick<PageQuery, 'offset' | 'limit'> = { offset: 0, limit: MAX_RESOURCES_OF_A_KIND };
    const { items } = await this.page(kind, scope, all, (batch, member) =>
      batch.map((resource) => ({ ...member, resource })),
    );
    return items;
  }

  /** One page, by name. `toItems` gets it a batch at a time, so that a long page never keeps other requests waiting. */
  async page<Stored extends Resource, Item>(
    kind: KindOf<Stored>,
    { user, namespace: name }: Scope,
    { offset, limit }: Pick<PageQuery, 'offset' | 'limit'>,
    toItems: (batch: Stored[], member: Member) => Item[] | Promise<Item[]>,
  ): Promise<Page<Item>> {
    const namespace: Namespace | undefined = await this.namespaces.find(user, name);
    if (namespace === undefined || !roleAllows(namespace.role, 'read')) return { total: 0, items: [] };
    const member: Member = { user, namespace };
    const items: Item[] = [];

    if (kind.isVisibleTo === undefined && kind.visibleAmong === undefined) {
      for await (const batch of this.store.inBatches(kind, namespace.id, { offset, limit })) {
        items.push(...(await toItems(batch, member)));
      }
      return { total: await this.store.count(kind, namespace.id), items };
    }

    // The database cannot tell which of them this member sees, so all are read and only the page is presented.
    let total: number = 0;
    for await (const batch of this.store.inBatches(kind, namespace.id)) {
      const visible: Stored[] = await visibleAmong(kind, batch, member);
      const onPage: Stored[] = visible.slice(Math.max(offset - total, 0), Math.max(offset + limit - total, 0));
      if (onPage.length > 0) items.push(...(await toItems(onPage, member)));
      total += visible.length;
    }
    return { total, items };
  }

  async get<Stored extends Resource>(
    kind: KindOf<Stored>,
    scope: Scope,
    name: string,
    action: Action = 'read',
  ): Promise<Found<Stored>> {
    const member: Member = await this.member(scope, action);
    return { ...member, resource: await this.visible(kind, member, name) };
  }

  create<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    scope: Scope,
    body: JsonText,
    options?: SaveOptions,
  ): Promise<Found<Stored>> {
    return this.change(
      kind,
      scope,
      'create',
      (transaction, member) => this.insert(kind, transaction, member, body),
      options,
    );
  }

  /** Creates a resource as one part of a larger change, which has checked that the member may. */
  async insert<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    transaction: Transaction,
    member: Member,
    body: JsonText,
  ): Promise<Found<Stored>> {
    const { metadata, spec } = parseEnvelope(kind.name, body);
    const { name } = metadata;
    if (name === undefined) throw InvalidInput.at(['metadata', 'name'], 'is required');
    if (await this.store.find(kind, member.namespace.id, name))
      throw conflict(`${kind.name} '${name}' already exists`, 'name_taken');
    if ((await this.store.count(kind, member.namespace.id)) >= MAX_RESOURCES_OF_A_KIND) {
      throw badRequest(`A namespace may hold at most ${MAX_RESOURCES_OF_A_KIND} resources of the kind ${kind.name}`);
    }
    return { ...member, ...(await this.writer.save(kind, { ...member, transaction, name, spec }, metadata)) };
  }

  replace<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    scope: Scope,
    name: string,
    body: JsonText,
    options?: SaveOptions,
  ): Promise<Found<Stored>> {
    const work = async (transaction: Transaction, member: Member): Promise<Found<Stored>> => {
      const before: Stored = await this.visible(kind, member, name);
      const { metadata, spec } = parseEnvelope(kind.name, body);
      refuseStale(before, metadata.resourceVersion);
      return { ...member, ...(await this.writer.save(kind, { ...member, transaction, name, spec, before }, metadata)) };
    };
    return this.change(kind, scope, 'update', work, options);
  }

  /** Saves a resource with a spec that `edit` derives from the stored one, as an ordinary save by the caller. */
  edit<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    scope: Scope,
    name: string,
    edit: (before: Stored, member: Member, transaction: Transaction) => Promise<JsonText> | JsonText,
  ): Promise<Found<Stored>> {
    return this.change(kind, scope, 'update', async (transaction, member) => {
      const before: Stored = await this.visible(kind, member, name);
      const spec: JsonText = await edit(before, member, transaction);
      const metadata: object = { displayName: before.displayName, labels: before.labels };
      return { ...member, ...(await this.writer.save(kind, { ...member, transaction, name, spec, before }, metadata)) };
    });
  }

  renewSecrets<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    scope: Scope,
    name: string,
    graceSeconds: number = 0,
  ): Promise<Found<Stored>> {
    return this.change(kind, scope, 'create', async (transaction, member) => {
      const resource: Stored = await this.visible(kind, member, name);
      await kind.beforeRenewal?.(resource, member);
      await audit(
        transaction,
        member.user,
        'secrets_renewed',
        resource,
        graceSeconds > 0 ? { graceSeconds } : undefined,
      );
      await retireToken(transaction, resource, graceSeconds);
      return { ...member, ...(await this.writer.issueSecrets(kind, transaction, resource)) };
    });
  }

  /** Gives what used it, which stops working until it is changed. */
  delete<Stored extends Resource>(
    kind: ResourceKind<Stored>,
    scope: Scope,
    name: string,
    options?: SaveOptions,
  ): Promise<Consequences> {
    const work = async (transaction: Transaction, member: Member): Promise<Consequences> => {
      const resource: Stored = await this.visible(kind, member, name);
      const usedBy: UseDto[] = await this.store.usesOf(resource);
      if (kind.isKeptWhileUsed && usedBy.length > 0) {
        const users: string = usedBy.map((use) => `${use.kind} '${use.name}'`).join(', ');
        throw new ApiError(409, 'conflict', `${kind.name} '${name}' is used by ${users}`, {
          subcode: 'in_use',
          details: { usedBy },
        });
      }
      const warning: string | undefined = await kind.warningOnDelete?.(resource);
      await kind.beforeDelete?.(transaction, resource, member);
      await (kind.remove?.(transaction, resource) ?? transaction.delete(ResourceEntity, resource.id));
      await audit(transaction, member.user, 'deleted', resource);
      return { usedBy, warning };
    };
    return this.change(kind, scope, 'delete', work, options);
  }

  private change<Result>(
    { isOwnersOnly }: Pick<ResourceKind, 'isOwnersOnly'>,
    { user, namespace: name }: Scope,
    action: Action,
    work: (transaction: Transaction, member: Member) => Promise<Result>,
    options?: SaveOptions,
  ): Promise<Result> {
    const needed: Action = isOwnersOnly ? 'administer' : action;
    return this.namespaces.change(
      user,
      name,
      needed,
      (transaction, namespace) => work(transaction, { user, namespace }),
      options,
    );
  }

  private async visible<Stored extends Resource>(kind: KindOf<Stored>, member: Member, name: string): Promise<Stored> {
    const resource: Stored | undefined = await this.store.find(kind, member.namespace.id, name);
    if (resource !== undefined && (await visibleAmong(kind, [resource], member)).length > 0) return resource;
    throw notFound(`${kind.name} not found`);
  }
}

async function visibleAmong<Stored extends Resource>(
  kind: KindOf<Stored>,
  batch: readonly Stored[],
  member: Member,
): Promise<Stored[]> {
  return kind.visibleAmong?.(batch, member) ?? batch.filter((resource) => kind.isVisibleTo?.(resource, member) ?? true);
}

/** Refuses a write whose author read an earlier `resourceVersion`. One that names none goes ahead. */
export function refuseStale({ kind, name, revision }: Resource, resourceVersion: string | undefined): void {
  if (resourceVersion === undefined || resourceVersion === String(revision)) return;
  throw conflict(
    `${kind} '${name}' has changed since it was read: its resourceVersion is now ${revision}`,
    'stale_version',
  );
}
