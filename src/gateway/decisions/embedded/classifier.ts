import type { Encoder } from './encoder.js';
import { HeadCache } from './head-cache.js';
import { classify, type Head } from './head.js';
import type { Finding, Findings, Job, Task } from './job.js';
import { ADVICE, type Features, type Plan, planFor } from './plan.js';
import { countExamples } from './read-request.js';
import type { Steps } from './steps.js';
import { toAnswer } from './to-answer.js';
import { VectorCache } from './vector-cache.js';

const NGRAMS: string = 'character n-grams';

interface Reading {
  readonly text: string;
  readonly vector?: Float32Array;
  readonly truncated: boolean;
}

/** Answers each question of a job, and says how. */
export class Classifier {
  private readonly heads: HeadCache;
  private readonly engines: Record<Features, string>;

  constructor(private readonly encoder: Encoder) {
    this.heads = new HeadCache(new VectorCache(encoder));
    this.engines = { meaning: encoder.name, spelling: NGRAMS, both: `${encoder.name} + ${NGRAMS}` };
  }

  async *answer(job: Job): Steps<Findings> {
    const findings: Map<string, Finding> = new Map();
    let encoded: Reading | undefined;
    for (const [name, task] of job.tasks) {
      yield;
      const plan: Plan = planFor(task, job.text);
      const needsVector: boolean = plan.method !== 'refused' && plan.features !== 'spelling';
      const reading: Reading = needsVector ? (encoded ??= await this.encode(job)) : job;
      findings.set(name, yield* this.follow(plan, task, reading));
    }
    return findings;
  }

  private async encode({ text, truncated }: Job): Promise<Reading> {
    const [vector] = await this.encoder.encode([text]);
    return { text, vector, truncated: truncated || this.encoder.truncates(text) };
  }

  private async *follow(plan: Plan, task: Task, reading: Reading): Steps<Finding> {
    const { truncated } = reading;
    if (plan.method === 'refused') return this.refusal(plan.advice, truncated);

    const head: Head = yield* this.heads.headFor(plan);
    const distribution: number[] | undefined = classify(head, reading);
    if (distribution === undefined) return this.refusal(ADVICE.nothingShared, truncated);

    const { method, features, advice } = plan;
    return {
      answer: toAnswer(task, distribution),
      note: { engine: this.engines[features], method, examples: countExamples(task.outcomes), truncated, advice },
    };
  }

  private refusal(advice: string, truncated: boolean): Finding {
    return {
      answer: { type: 'refusal' },
      note: { engine: this.engines.both, method: 'refused', examples: 0, truncated, advice },
    };
  }
}
