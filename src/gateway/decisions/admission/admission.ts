import { Injectable } from '@nestjs/common';
import type { User } from '../../../identity/teams/user.entity.js';
import { overloaded, rateLimited } from '../../../platform/errors/api-error.js';
import { Metrics } from '../../../platform/metrics/metrics.js';
import { WindowCounts } from '../../../platform/redis/window-counts.js';
import { Settings } from '../../../platform/settings/settings.js';
import type { Model } from '../../catalog/model.entity.js';
import { rateLimitOf } from '../../catalog/rate-limit.js';
import { Capacity, type Leave } from './capacity.js';
import { Permits } from './permits.js';

export interface Applicant {
  readonly caller: User;
  /** The model whose key is spent. A call with some other key counts against its caller alone. */
  readonly model?: Model;
  readonly endpoint: string;
  /** The size of what it sends. */
  readonly characters: number;
}

type Limit = readonly [holder: string, perMinute: number, subject: string];

/** Lets a call to a provider begin, or refuses it at once. Nothing waits here. */
@Injectable()
export class Admission {
  private readonly capacity: Capacity;
  private readonly permits: Permits;

  constructor(
    private readonly settings: Settings,
    counts: WindowCounts,
    metrics: Metrics,
  ) {
    this.capacity = new Capacity(settings.VERDICT_CALLS_AT_ONCE);
    this.permits = new Permits(counts.named('calls', 60));
    metrics.gauge('verdict_calls_under_way', 'Places of VERDICT_CALLS_AT_ONCE that are taken', (gauge) =>
      gauge.set(this.capacity.taken),
    );
  }

  /** Whoever is admitted must leave, once. */
  async admit(applicant: Applicant): Promise<Leave> {
    const leave: Leave | undefined = this.capacity.enter(originOf(applicant.endpoint), applicant.characters);
    if (leave === undefined) throw overloaded('Too many calls are waiting for this provider');
    try {
      for (const [holder, perMinute, subject] of this.limitsOn(applicant)) {
        const taken: number | Promise<number> = this.permits.take(holder, perMinute);
        const waitMs: number = typeof taken === 'number' ? taken : await taken;
        if (waitMs > 0) throw rateLimited(`Too many calls: the limit for ${subject} is ${perMinute} a minute`, waitMs);
      }
      return leave;
    } catch (error: unknown) {
      leave();
      throw error;
    }
  }

  /** The model's comes last, so that a user who is over their own spends nothing of what others share. */
  private limitsOn({ caller, model }: Applicant): Limit[] {
    const { VERDICT_USER_CALLS_PER_MINUTE: forUser, VERDICT_MODEL_CALLS_PER_MINUTE: forModel } = this.settings;
    const limits: Limit[] = [[`user:${caller.id}`, forUser, 'each user']];
    if (model === undefined) return limits;

    const { perMinute, perUserPerMinute } = rateLimitOf(model);
    if (perUserPerMinute) limits.push([`user:${caller.id}:${model.id}`, perUserPerMinute, 'each user of this model']);
    limits.push([`model:${model.id}`, Math.min(perMinute ?? forModel, forModel), 'this model']);
    return limits;
  }
}

/** Up to the path. Parsing the address would cost more than the rest of admission. */
function originOf(endpoint: string): string {
  const pathStart: number = endpoint.indexOf('/', endpoint.indexOf('//') + 2);
  return pathStart < 0 ? endpoint : endpoint.slice(0, pathStart);
}
