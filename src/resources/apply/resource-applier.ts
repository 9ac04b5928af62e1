import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { User } from '../../identity/teams/user.entity.js';
import { Extends } from '../../platform/extensions.js';
import { SecretKeeper } from '../../platform/secrets/stored-secrets.js';
import type { Member, ResourceKind } from '../resource-kind.js';
import { ResourceStore } from '../resource-store.js';
import { ServesKind } from '../resource.controller.js';
import type { Resource } from '../resource.entity.js';
import { type Found, ResourcesService, type Scope } from '../resources.service.js';
import { type Applied, type AppliedStatus, type Applier, APPLIERS, type Manifest } from './applier.js';

type Status = AppliedStatus & { readonly state?: string };

/** Applies every kind that has the routes of a resource. */
@Injectable()
@Extends(APPLIERS)
export class ResourceApplier implements Applier {
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly keeper: SecretKeeper,
  ) {}

  handles(kind: string): boolean {
    return this.kindNamed(kind) !== undefined;
  }

  async apply(user: User, { kind: kindName, namespace, name, json }: Manifest): Promise<Applied> {
    const kind: ResourceKind = this.kindNamed(kindName)!;
    const scope: Scope = { user, namespace };
    const member: Member = await this.resources.member(scope, 'use');
    const stored: Resource | undefined = await this.store.find(kind, member.namespace.id, name);
    if (stored === undefined) {
      const created: Found = await this.resources.create(kind, scope, json);
      const { status } = await kind.present(created.resource, member);
      return { result: 'created', secrets: created.shownOnce, status };
    }

    const before: string = await this.contentOf(stored);
    const { resource } = await this.resources.replace(kind, scope, name, json);
    const status: Status = (await kind.present(resource, member)).status;
    const isSame: boolean =
      before === (await this.contentOf(resource)) &&
      this.keeper.areSame(stored.secrets, resource.secrets) &&
      // A decision that is tied to somebody who has left is repaired by nothing but a new saver.
      (stored.savedByUserId === user.id ||
        ((await kind.present(stored, member)).status as Status).state === status.state);
    return { result: isSame ? 'unchanged' : 'configured', status };
  }

  /** What its author wrote, and what the server made of that. */
  private async contentOf(resource: Resource): Promise<string> {
    const { displayName, labels, spec, state } = resource;
    return JSON.stringify([displayName, labels, spec, state, await this.store.idsUsedBy(resource)]);
  }

  private kindNamed(name: string): ResourceKind | undefined {
    return this.discovery
      .getControllers({ metadataKey: ServesKind.KEY })
      .map(({ instance }) => (instance as { readonly kind: ResourceKind }).kind)
      .find((kind) => kind.name === name);
  }
}
