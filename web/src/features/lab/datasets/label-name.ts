import type { Schemas } from '../../../api/client';
import { answerName, answersOf } from '../../../resources/answers';
import type { Words } from '../words';

/** A label may be missing, or left from another version of the question. */
export function labelName(label: string, labels: Schemas['QuestionDto'], t: Words): string {
  if (label === '') return t.noLabel;
  return answersOf(labels).includes(label) ? answerName(label, labels, t) : label;
}
