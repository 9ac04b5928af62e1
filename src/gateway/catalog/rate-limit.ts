import { MAX_CALLS_PER_MINUTE } from '../../platform/settings/settings.js';
import { Whole } from '../../platform/validation/fields.js';
import type { Model } from './model.entity.js';

/** A model's own limits. They can only lower the server's. */
export class RateLimit {
  @Whole({ min: 1, max: MAX_CALLS_PER_MINUTE, optional: true, description: 'Calls by all its users together' })
  perMinute?: number;

  @Whole({ min: 1, max: MAX_CALLS_PER_MINUTE, optional: true, description: 'Calls by each one of them' })
  perUserPerMinute?: number;
}

export function rateLimitOf({ document }: Model): RateLimit {
  return document.spec.rateLimit ?? {};
}
