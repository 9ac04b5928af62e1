import { Injectable } from '@nestjs/common';
import type { JsonText } from '../../../platform/json/json-text.js';
import type { ProtocolName } from '../../catalog/model-document.js';
import type { DecisionRequest } from '../question.js';
import { type DecisionProtocol, type NamedCandidate, repeatsKey } from './decision-protocol.js';

/** TypeSafe's System One, of which the unified format is a part. */
@Injectable()
export class SystemOneProtocol implements DecisionProtocol {
  readonly name: ProtocolName = 'systemone';
  readonly resource: string = 'systemone';
  readonly acceptsOneOption: boolean = true;

  encode(modelId: string, { state, questions }: DecisionRequest): object {
    return { model: modelId, state, questions };
  }

  decode(answers: JsonText): NamedCandidate[] {
    return answers.members().map(([name, answer]) => [name, repeatsKey(answer) ? undefined : answer.value]);
  }
}
