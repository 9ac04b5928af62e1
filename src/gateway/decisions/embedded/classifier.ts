import type { Encoder } from './encoder.js';
import { HeadCache } from './head-cache.js';
import { classify, type Head } from './head.js';
import type { NotedAnswer, NotedAnswers, EmbeddedRequest, EmbeddedQuestion } from './messages.js';
import { ADVICE, type Features, type Approach, approachFor } from './approach.js';
import { countExamples } from './read-request.js';
import type { Stepwise } from './stepwise.js';
import { toAnswer } from './to-answer.js';
import { VectorCache } from './vector-cache.js';

const NGRAMS: string = 'character n-grams';

interface EncodedState {
  readonly text: string;
  readonly vector?: Float32Array;
  readonly truncated: boolean;
}

/** Answers each question of a request, and says how. */
export class Classifier {
  private readonly heads: HeadCache;
  private readonly engines: Record<Features, string>;

  constructor(private readonly encoder: Encoder) {
    this.heads = new HeadCache(new VectorCache(encoder));
    this.engines = { meaning: encoder.name, spelling: NGRAMS, both: `${encoder.name} + ${NGRAMS}` };
  }

  async *answer(request: EmbeddedRequest): Stepwise<NotedAnswers> {
    const answers: Map<string, NotedAnswer> = new Map();
    let encoded: EncodedState | undefined;
    for (const [name, question] of request.questions) {
      yield;
      const approach: Approach = approachFor(question, request.text);
      const needsVector: boolean = approach.method !== 'refused' && approach.features !== 'spelling';
      const state: EncodedState = needsVector ? (encoded ??= await this.encode(request)) : request;
      answers.set(name, yield* this.follow(approach, question, state));
    }
    return answers;
  }

  private async encode({ text, truncated }: EmbeddedRequest): Promise<EncodedState> {
    const [vector] = await this.encoder.encode([text]);
    return { text, vector, truncated: truncated || this.encoder.truncates(text) };
  }

  private async *follow(approach: Approach, question: EmbeddedQuestion, state: EncodedState): Stepwise<NotedAnswer> {
    const { truncated } = state;
    if (approach.method === 'refused') return this.refusal(approach.advice, truncated);

    const head: Head = yield* this.heads.headFor(approach);
    const distribution: number[] | undefined = classify(head, state);
    if (distribution === undefined) return this.refusal(ADVICE.nothingShared, truncated);

    const { method, features, advice } = approach;
    return {
      answer: toAnswer(question, distribution),
      note: { engine: this.engines[features], method, examples: countExamples(question.categories), truncated, advice },
    };
  }

  private refusal(advice: string, truncated: boolean): NotedAnswer {
    return {
      answer: { type: 'refusal' },
      note: { engine: this.engines.both, method: 'refused', examples: 0, truncated, advice },
    };
  }
}
