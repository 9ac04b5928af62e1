import { Text } from '../../platform/validation/fields.js';
import type { ExecutionOrder } from '../decisions/execution-order.js';
import type { Execution } from '../decisions/execution.service.js';
import type { DecisionRequest } from '../decisions/question.js';

/** A request in some client's format, checked and unified, with the way to answer in that format. */
export interface SdkCall {
  readonly model: string;
  readonly request: DecisionRequest;
  reply(order: ExecutionOrder, execution: Execution): object;
}

export function ModelReference(): PropertyDecorator {
  return Text({ max: 128, description: "A catalog id, a model's name or its provider id" });
}
