import type { JsonMember, JsonText } from '../../../platform/json/json-text.js';
import type { ProtocolName } from '../../catalog/model-document.js';
import type { DecisionRequest } from '../question.js';

/** The token under which every protocol is provided, as a list. */
export const DECISION_PROTOCOLS: unique symbol = Symbol('DECISION_PROTOCOLS');

/** A question's name and its answer in the unified shape, neither of them checked yet. */
export type NamedCandidate = [name: unknown, candidate: unknown];

/** A protocol only translates. Keys, deadlines, HTTP and the checking of answers stay on the one execution path. */
export interface DecisionProtocol {
  readonly name: ProtocolName;
  /** The last part of its endpoint's path. */
  readonly resource: string;
  readonly acceptsOneOption: boolean;
  encode(modelId: string, request: DecisionRequest): object;
  /** Takes the `answers` field of a reply. */
  decode(answers: JsonText): NamedCandidate[];
}

/**
 * Whether an object, or one that it holds directly or in a list, gives a key twice. `JSON.parse` would keep the last
 * in silence.
 */
export function repeatsKey(json: JsonText, levels: number = 2): boolean {
  if (json.kind === 'array') return json.items().some((item) => item.kind === 'object' && repeatsKey(item, levels));
  const members: JsonMember[] = json.members();
  if (new Set(members.map(([name]) => name)).size < members.length) return true;
  return levels > 1 && members.some(([, value]) => repeatsKey(value, levels - 1));
}
