import { asWritten, type Schemas } from '../../api/client';
import { BLANK_QUESTION, draftOf, type QuestionDraft, questionOf } from '../../question/question-draft';
import type { Decision, OpenDecision } from './decision';

export interface DecisionValues {
  name: string;
  displayName: string;
  description: string;
  /** A catalog id. */
  model: string | null;
  question: QuestionDraft;
  members: string[];
  sample: Schemas['SampleDto'];
}

/** What another page hands to the page for a new decision. */
export type DecisionSeed = Partial<DecisionValues>;

export const BLANK_DECISION: DecisionValues = {
  name: '',
  displayName: '',
  description: '',
  model: null,
  question: BLANK_QUESTION,
  members: [],
  sample: { text: '' },
};

export function valuesOf({ metadata, spec, status, question }: OpenDecision): DecisionValues {
  return {
    name: metadata.name,
    displayName: metadata.displayName ?? '',
    description: spec.description ?? '',
    model: status.model ?? null,
    question: draftOf(question),
    members: typeof spec.visibility === 'object' ? spec.visibility.members : [],
    sample: spec.sample ?? BLANK_DECISION.sample,
  };
}

/** `before` lends its labels, its resource version, and its model unless another has been chosen. */
export function bodyOf(
  { name, displayName, description, model, question, members, sample }: DecisionValues,
  before?: Decision,
): Schemas['DecisionDto'] {
  return {
    metadata: { ...before?.metadata, name, displayName: displayName || undefined },
    spec: {
      description: description || undefined,
      model: before && (model === null || model === before.status.model) ? keptModelOf(before) : (model ?? ''),
      question: asWritten(questionOf(question, ['question'])),
      visibility: members.length > 0 ? { members } : 'everyone',
      sample: sample.text === '' && !sample.history?.length ? undefined : sample,
    },
  };
}

/** As its author named it, unless by a catalog id, which changes when somebody else registers the model again. */
function keptModelOf({ spec, status }: Decision): Schemas['DecisionSpecDto']['model'] {
  return typeof spec.model === 'string' && /^[0-9a-f]{64}$/.test(spec.model) ? status.modelReference : spec.model;
}
