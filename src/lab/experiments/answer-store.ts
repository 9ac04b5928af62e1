import { createHash, type Hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { envText } from '../../gateway/catalog/model-document.js';
import type { Answer } from '../../gateway/decisions/answer.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { JsonText, stringifyJson } from '../../platform/json/json-text.js';
import { budgetFor } from '../../workbench/evaluations/context/budget.js';
import { buildContext } from '../../workbench/evaluations/context/context-builder.js';
import { materialOf } from '../../workbench/evaluations/context/material.js';
import type { RunnableDecision } from '../../workbench/library/decision.js';
import { exampleKeyOf, exampleKeysIn } from '../datasets/examples.js';
import { type Reply, StoredAnswerEntity } from './experiment.entity.js';
import type { Row } from './result-store.js';

/** One request, and the rows that it answers. */
export interface Call {
  readonly digest: string;
  readonly state: JsonText;
  readonly rows: Row[];
}

/** What some rows need: nothing, an answer that is stored, or a call. */
export interface Plan {
  readonly examples: Row[];
  readonly stored: (readonly [Row, Reply])[];
  readonly calls: Call[];
}

export type Planner = (rows: readonly Row[]) => Promise<Plan>;

/** Keeps what has been paid for, so that the same question about the same text goes to the same model only once. */
@Injectable()
export class AnswerStore {
  constructor(private readonly database: Database) {}

  plannerFor(runnable: RunnableDecision, isFresh: boolean): Planner {
    const exampleKeys: Set<string> = exampleKeysIn(runnable.question);
    const budget: number = budgetFor([runnable]);
    const request: Hash = requestHashOf(runnable);

    return async (rows) => {
      const examples: Row[] = [];
      const calls: Map<string, Call> = new Map();
      for (const row of rows) {
        if (exampleKeys.has(exampleKeyOf(row.text))) {
          examples.push(row);
          continue;
        }
        const state: JsonText =
          row.state === null ? buildContext(materialOf({ text: row.text }), budget).state : JsonText.parse(row.state);
        const digest: string = request.copy().update(state.text).digest('hex');
        if (!calls.has(digest)) calls.set(digest, { digest, state, rows: [] });
        calls.get(digest)!.rows.push(row);
      }

      const where: object = { decisionId: runnable.decision.id, digest: In([...calls.keys()]) };
      const found: StoredAnswerEntity[] = isFresh ? [] : await this.database.read.findBy(StoredAnswerEntity, where);
      const stored: Plan['stored'] = found.flatMap((answer) =>
        calls.get(answer.digest)!.rows.map((row) => [row, answer] as const),
      );
      for (const { digest } of found) calls.delete(digest);
      return { examples, stored, calls: [...calls.values()] };
    };
  }

  async keep(transaction: Transaction, decisionId: number, digest: string, reply: Reply): Promise<void> {
    const answer: StoredAnswerEntity = {
      ...reply,
      decisionId,
      digest,
      latencyMs: reply.latencyMs!,
      result: reply.result as Answer,
    };
    await transaction.upsert(StoredAnswerEntity, answer, ['decisionId', 'digest']);
  }
}

function requestHashOf({ question, model, ownKey }: RunnableDecision): Hash {
  const endpoint: string | null = ownKey?.endpoint ?? model.endpoint;
  const asked: unknown[] = [
    model.id,
    endpoint,
    model.document.spec.protocol,
    envText(model.document, 'model_id'),
    question,
  ];
  return createHash('sha256').update(stringifyJson(asked));
}
