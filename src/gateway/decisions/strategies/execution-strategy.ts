import type { Model } from '../../catalog/model.entity.js';
import type { ReleasePlace } from '../admission/capacity.js';
import type { ExecutionOrder } from '../execution-order.js';
import type { UncheckedReply } from '../unchecked-reply.js';

/** The token under which every strategy is provided, as a list. */
export const EXECUTION_STRATEGIES: unique symbol = Symbol('EXECUTION_STRATEGIES');

/** How one kind of model is reached. Rate limits, money and the checking of answers stay on the one execution path. */
export interface ExecutionStrategy {
  serves(model: Model): boolean;
  /** Costs nothing and holds nothing. For stored work it throws `AskLater` if the model has said to wait. */
  prepare(order: ExecutionOrder): ModelCall | Promise<ModelCall>;
}

export interface ModelCall {
  /** Takes room. Stored work waits for it, and a caller is refused. */
  enter(): ReleasePlace | Promise<ReleasePlace>;
  /** Makes the one attempt, within its deadline. From `onSent` on, the model has the request and must be paid. */
  ask(onSent: () => void): Promise<UncheckedReply>;
}
