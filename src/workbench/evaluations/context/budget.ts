import { isEmbedded } from '../../../gateway/catalog/access-policy.js';
import { envText } from '../../../gateway/catalog/model-document.js';
import { stringifyJson } from '../../../platform/json/json-text.js';
import type { RunnableDecision } from '../../library/decision.js';
import { bytesOf } from './cut.js';

/** A request of this size is inside the context of every known provider, in any language. */
const DEFAULT_REQUEST_BYTES: number = 32_000;

/** The bytes left for the state that these decisions share. A model reads it with one question at a time. */
export function budgetFor(decisions: Iterable<RunnableDecision>): number {
  return Math.min(...[...decisions].map(roomBeside));
}

function roomBeside({ decision, question, model }: RunnableDecision): number {
  const { contextBytes } = model.document.spec;
  const whole: number = typeof contextBytes === 'number' ? contextBytes : DEFAULT_REQUEST_BYTES;
  // The embedded model learns from a question's examples beforehand, so they take no room.
  if (isEmbedded(model)) return whole;
  const questions: Map<string, object> = new Map([[decision.name, question]]);
  return whole - bytesOf(stringifyJson({ model: envText(model.document, 'model_id'), state: {}, questions }));
}
