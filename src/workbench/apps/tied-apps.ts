import { Injectable } from '@nestjs/common';
import { APPS, type Grant } from '../../gateway/apps/app.js';
import { type CheckedGrant, GrantedModels } from '../../gateway/catalog/granted-models.js';
import type { Tie } from '../../gateway/catalog/ties.js';
import { type Departure, type Stop, TIED_WORK, type TiedWork } from '../../identity/teams/departures.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import { Extends } from '../../platform/extensions.js';
import { ResourceStore } from '../../resources/resource-store.js';

/** The Apps that call a model on a departing user's access. */
@Injectable()
@Extends(TIED_WORK)
export class TiedApps implements TiedWork {
  constructor(
    private readonly namespaces: NamespacesService,
    private readonly store: ResourceStore,
    private readonly granted: GrantedModels,
  ) {}

  async stoppedBy({ user, lost }: Departure): Promise<Stop[]> {
    const lostIds: Set<number> = new Set(lost.map(({ id }) => id));
    const stops: Stop[] = [];
    for (const namespace of await this.namespaces.allOf(user)) {
      // Only a personal App can have a team's model from elsewhere.
      if (namespace.kind === 'group' && !lostIds.has(namespace.id)) continue;
      const isAtStake = ({ userId, model }: Grant): boolean =>
        userId === user.id && (lostIds.has(namespace.id) || lostIds.has(model.namespaceId));
      for await (const batch of this.store.inBatches(APPS, namespace.id)) {
        for (const { kind, name, state } of batch) {
          const grants: Grant[] = state.grants.filter(isAtStake);
          const checked: CheckedGrant[] = await this.granted.checkAll({ namespaceId: namespace.id, state: { grants } });
          const reason: Tie | undefined = checked.find(({ tie, problem }) => tie && !problem)?.tie;
          if (reason) stops.push({ namespace, kind, name, reason, usedBy: [], isVisibleTo: () => true });
        }
      }
    }
    return stops;
  }
}
