import { Injectable } from '@nestjs/common';
import { type Departure, type Stop, TIED_WORK, type TiedWork } from '../../identity/teams/departures.js';
import { type Namespace, NamespacesService } from '../../identity/teams/namespaces.service.js';
import { Extends } from '../../platform/extensions.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { UseDto } from '../../resources/resource.dto.js';
import { DecisionAccess } from './decision-access.js';
import { DECISIONS, type RunnableDecision } from './decision.js';

/** The decisions that run on a departing user's access, in a namespace or on a model that the user loses. */
@Injectable()
@Extends(TIED_WORK)
export class TiedDecisions implements TiedWork {
  constructor(
    private readonly namespaces: NamespacesService,
    private readonly store: ResourceStore,
    private readonly access: DecisionAccess,
  ) {}

  async stoppedBy({ user, lost }: Departure): Promise<Stop[]> {
    const lostIds: Set<number> = new Set(lost.map(({ id }) => id));
    const stops: Stop[] = [];
    for (const namespace of await this.namespaces.allOf(user)) {
      // Only a personal decision can have a team's model from elsewhere.
      if (namespace.kind === 'group' && !lostIds.has(namespace.id)) continue;
      for await (const batch of this.store.inBatches(DECISIONS, namespace.id)) {
        const saved = batch.filter(({ savedByUserId }) => savedByUserId === user.id);
        const stopping: RunnableDecision[] = (await this.access.prepareAll(saved))
          .filter((prepared) => prepared.status === 'ready')
          .filter(({ tie, model }) => tie && (lostIds.has(namespace.id) || lostIds.has(model.namespaceId)));
        const uses: UseDto[][] = await this.store.usesOfAll(stopping.map(({ decision }) => decision));
        stops.push(...stopping.map((runnable, index) => toStop(namespace, runnable, uses[index]!)));
      }
    }
    return stops;
  }
}

function toStop(place: Namespace, { decision, tie }: RunnableDecision, usedBy: UseDto[]): Stop {
  return {
    namespace: place,
    kind: decision.kind,
    name: decision.name,
    reason: tie!,
    usedBy,
    isVisibleTo: (user, namespace) => DECISIONS.isVisibleTo!(decision, { user, namespace }),
  };
}
