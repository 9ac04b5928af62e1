import type { Category, EmbeddedQuestion } from './messages.js';
import { countExamples } from './read-request.js';
import { isEncodable, type Script, scriptOf } from './text.js';

/** What texts are compared by: the encoder's vectors, character n-grams, or both. */
export type Features = 'meaning' | 'spelling' | 'both';

export interface HeadRecipe {
  readonly method: 'trained' | 'similarity only';
  readonly features: Features;
  /** The texts that stand for each category. */
  readonly groups: readonly (readonly string[])[];
}

export type Approach =
  (HeadRecipe & { readonly advice?: string }) | { readonly method: 'refused'; readonly advice: string };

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
export function approachFor(question: EmbeddedQuestion, text: string): Approach {
  if (text === '') return refuse(ADVICE.emptyText);
  return countExamples(question.categories) === 0
    ? bySimilarity(question, text)
    : byTraining(question.categories, text);
}

function bySimilarity({ type, categories }: EmbeddedQuestion, text: string): Approach {
  if (type === 'noul') return refuse(ADVICE.yesNo);
  if (!isEncodable(text)) return refuse(ADVICE.unreadableText);
  if (!categories.every(({ description }) => isEncodable(description))) return refuse(ADVICE.unreadableCriteria);

  const groups: string[][] = categories.map(({ description }) => [description]);
  // Shared spelling points to a topic, but says little about a degree.
  return type === 'choice'
    ? { method: 'similarity only', features: 'both', groups, advice: ADVICE.similarChoice }
    : { method: 'similarity only', features: 'meaning', groups, advice: ADVICE.similarScore };
}

function byTraining(categories: readonly Category[], text: string): Approach {
  const groups: string[][] = categories.map(({ description, examples }) => [...examples, description].filter(Boolean));
  if (groups.some((group) => group.length === 0)) return refuse(ADVICE.undescribed);

  const script: Script = scriptOf(text);
  if (script === 'other' && !categories.some(({ examples }) => examples.some((each) => scriptOf(each) === 'other'))) {
    return refuse(ADVICE.unreadableText);
  }
  if (script !== 'latin' || !groups.every((group) => group.some(isEncodable))) {
    return { method: 'trained', features: 'spelling', groups, advice: ADVICE.spellingOnly };
  }

  const few: boolean = categories.some(({ examples }) => examples.length < ENOUGH_EXAMPLES);
  return { method: 'trained', features: 'both', groups, advice: few ? ADVICE.fewExamples : undefined };
}

function refuse(advice: string): Approach {
  return { method: 'refused', advice };
}
