import { Injectable } from '@nestjs/common';
import type { User } from '../../../identity/teams/user.entity.js';
import { overloaded, rateLimited } from '../../../platform/errors/api-error.js';
import { Metrics } from '../../../platform/metrics/metrics.js';
import { WindowCounts } from '../../../platform/redis/window-counts.js';
import { Settings } from '../../../platform/settings/settings.js';
import type { CallingApp } from '../../apps/app.js';
import type { Model } from '../../catalog/model.entity.js';
import { rateLimitOf } from '../../catalog/rate-limit.js';
import { Capacity, type ReleasePlace } from './capacity.js';
import { Permits } from './permits.js';
import { AskLater } from './stored-work.js';
import type { Priority, Requester } from './turns.js';

type Limit = readonly [holder: string, perMinute: number, subject: string];

/** The rate limits, and the room for calls to providers. A caller is refused at once, and stored work never is. */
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

  /**
   * Counts a call against every limit, or against none. The result takes it back, if the call is not made after all.
   * `model` is the one whose key is spent: a call with some other key counts against its caller alone.
   */
  async count(caller: User, model: Model | undefined, priority: Priority, app?: CallingApp): Promise<() => void> {
    const taken: Limit[] = [];
    const takeBack = (): void => {
      for (const [holder, perMinute] of taken) this.permits.giveBack(holder, perMinute);
    };
    for (const limit of this.limitsOn(caller, model, app)) {
      const [holder, perMinute, subject] = limit;
      const waitMs: number = await this.permits[priority === 'experiment' ? 'takeSpare' : 'take'](holder, perMinute);
      if (waitMs > 0) {
        takeBack();
        const cause: string = `Too many calls: the limit for ${subject} is ${perMinute} a minute`;
        throw priority === 'caller' ? rateLimited(cause, waitMs) : new AskLater(cause, waitMs);
      }
      taken.push(limit);
    }
    return takeBack;
  }

  /** Takes room for a call of so many characters. The place must be released, once. */
  async enter(endpoint: string, characters: number, requester: Requester, signal?: AbortSignal): Promise<ReleasePlace> {
    const provider: string = originOf(endpoint);
    if (requester.priority !== 'caller') return this.capacity.waitToEnter(provider, characters, requester, signal);
    const release: ReleasePlace | undefined = this.capacity.enter(provider, characters);
    if (release === undefined) throw overloaded('Too many calls are waiting for this provider');
    return release;
  }

  /** Both steps, for a caller's request that is no execution. */
  async admit(
    caller: User,
    model: Model | undefined,
    endpoint: string,
    characters: number,
    app?: CallingApp,
  ): Promise<ReleasePlace> {
    const takeBack: () => void = await this.count(caller, model, 'caller', app);
    try {
      return await this.enter(endpoint, characters, { priority: 'caller', namespaceId: caller.namespaceId });
    } catch (error: unknown) {
      takeBack();
      throw error;
    }
  }

  private limitsOn(caller: User, model: Model | undefined, app: CallingApp | undefined): Limit[] {
    const { VERDICT_USER_CALLS_PER_MINUTE: forUser, VERDICT_MODEL_CALLS_PER_MINUTE: forModel } = this.settings;
    const limits: Limit[] = [[`user:${caller.id}`, forUser, 'each user']];
    if (app?.spec.rateLimit) limits.unshift([`app:${app.id}`, app.spec.rateLimit.perMinute, 'this App']);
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
