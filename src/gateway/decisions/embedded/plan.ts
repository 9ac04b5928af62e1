import type { Outcome, Task } from './job.js';
import { countExamples } from './read-request.js';
import { isEncodable, type Script, scriptOf } from './text.js';

/** What texts are compared by: the encoder's vectors, character n-grams, or both. */
export type Features = 'meaning' | 'spelling' | 'both';

export interface Recipe {
  readonly method: 'trained' | 'similarity only';
  readonly features: Features;
  /** The texts that stand for each outcome. */
  readonly groups: readonly (readonly string[])[];
}

export type Plan = (Recipe & { readonly advice?: string }) | { readonly method: 'refused'; readonly advice: string };

export const ENOUGH_EXAMPLES: number = 10;

export const ADVICE = {
  emptyText: 'The state holds no text. Send some, as a string or in currentMessage.text.',
  yesNo:
    'The embedded model cannot follow a yes/no question without examples. Give criteria.true and criteria.false ' +
    'each as {"description": "…", "examples": ["…"]}, or use a hosted model.',
  undescribed: 'One answer has neither examples nor a description. Give it examples.',
  unreadableText: 'The embedded model reads English words only. Add examples like this text, or use a hosted model.',
  unreadableCriteria: 'With no examples, each answer needs a description in English words. Add either one.',
  nothingShared: 'The text has no spelling in common with any example. Add examples like it, or use a hosted model.',
  spellingOnly: 'The text or the examples are not English words, so only their spelling was compared.',
  similarChoice: 'This is the option whose description is most like the text. Add examples to each for better answers.',
  similarScore: 'Use this score only as a rough ordering. Add examples to each level for better answers.',
  fewExamples: `Answers are rough until each has about ${ENOUGH_EXAMPLES} examples.`,
} as const;

/** How to answer a question about a text, or why any answer would be a guess. */
export function planFor(task: Task, text: string): Plan {
  if (text === '') return refuse(ADVICE.emptyText);
  return countExamples(task.outcomes) === 0 ? planSimilarity(task, text) : planTraining(task.outcomes, text);
}

function planSimilarity({ type, outcomes }: Task, text: string): Plan {
  if (type === 'noul') return refuse(ADVICE.yesNo);
  if (!isEncodable(text)) return refuse(ADVICE.unreadableText);
  if (!outcomes.every(({ description }) => isEncodable(description))) return refuse(ADVICE.unreadableCriteria);

  const groups: string[][] = outcomes.map(({ description }) => [description]);
  // Shared spelling points to a topic, but says little about a degree.
  return type === 'choice'
    ? { method: 'similarity only', features: 'both', groups, advice: ADVICE.similarChoice }
    : { method: 'similarity only', features: 'meaning', groups, advice: ADVICE.similarScore };
}

function planTraining(outcomes: readonly Outcome[], text: string): Plan {
  const groups: string[][] = outcomes.map(({ description, examples }) => [...examples, description].filter(Boolean));
  if (groups.some((group) => group.length === 0)) return refuse(ADVICE.undescribed);

  const script: Script = scriptOf(text);
  if (script === 'other' && !outcomes.some(({ examples }) => examples.some((each) => scriptOf(each) === 'other'))) {
    return refuse(ADVICE.unreadableText);
  }
  if (script !== 'latin' || !groups.every((group) => group.some(isEncodable))) {
    return { method: 'trained', features: 'spelling', groups, advice: ADVICE.spellingOnly };
  }

  const few: boolean = outcomes.some(({ examples }) => examples.length < ENOUGH_EXAMPLES);
  return { method: 'trained', features: 'both', groups, advice: few ? ADVICE.fewExamples : undefined };
}

function refuse(advice: string): Plan {
  return { method: 'refused', advice };
}
