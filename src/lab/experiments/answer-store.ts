import { createHash, type Hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { envText } from '../../gateway/catalog/model-document.js';
import type { Answer } from '../../gateway/decisions/answer.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { JsonText, stringifyJson } from '../../platform/json/json-text.js';
import { budgetFor } from '../../workbench/evaluations/context/budget.js';
import { buildContext } from '../../workbench/evaluations/context/context-builder.js';
import { partsOfSample } from '../../workbench/evaluations/context/context-parts.js';
import type { RunnableDecision } from '../../workbench/library/decision.js';
import type { DatasetRowEntity } from '../datasets/dataset.js';
import { exampleKeyOf, exampleKeysIn } from '../datasets/examples.js';
import { type ExperimentEntity, StoredAnswerEntity } from './experiment.entity.js';
import type { RowReply } from './result.js';

/** One request to a model, and the rows that it answers. */
export interface ModelRequest {
  readonly digest: string;
  readonly state: JsonText;
  readonly rows: DatasetRowEntity[];
}

/** Rows by what they need: nothing, an answer that is stored, or a request. */
interface RowsByNeed {
  readonly examples: DatasetRowEntity[];
  readonly stored: (readonly [DatasetRowEntity, RowReply])[];
  readonly requests: ModelRequest[];
}

export type RowClassifier = (rows: readonly DatasetRowEntity[]) => Promise<RowsByNeed>;

/** Keeps what has been paid for, so that the same question about the same text goes to the same model only once. */
@Injectable()
export class AnswerStore {
  constructor(private readonly database: Database) {}

  classifierFor(runnable: RunnableDecision, { id, isFresh }: Pick<ExperimentEntity, 'id' | 'isFresh'>): RowClassifier {
    const exampleKeys: Set<string> = exampleKeysIn(runnable.question);
    const budget: number = budgetFor([runnable]);
    const asked: Hash = requestHashOf(runnable);

    return async (rows) => {
      const examples: DatasetRowEntity[] = [];
      const requests: Map<string, ModelRequest> = new Map();
      for (const row of rows) {
        if (exampleKeys.has(exampleKeyOf(row.text))) {
          examples.push(row);
          continue;
        }
        const state: JsonText =
          row.state === null
            ? buildContext(partsOfSample({ text: row.text }), budget).state
            : JsonText.parse(row.state);
        const digest: string = asked.copy().update(state.text).digest('hex');
        if (!requests.has(digest)) requests.set(digest, { digest, state, rows: [] });
        requests.get(digest)!.rows.push(row);
      }

      const found: StoredAnswerEntity[] = await this.database.read.findBy(StoredAnswerEntity, {
        decisionId: runnable.decision.id,
        digest: In([...requests.keys()]),
        ...(isFresh && { experimentId: id }),
      });
      const stored: RowsByNeed['stored'] = found.flatMap((answer) =>
        requests.get(answer.digest)!.rows.map((row) => [row, answer] as const),
      );
      for (const { digest } of found) requests.delete(digest);
      return { examples, stored, requests: [...requests.values()] };
    };
  }

  async keep(
    transaction: Transaction,
    key: Pick<StoredAnswerEntity, 'decisionId' | 'digest' | 'experimentId'>,
    reply: RowReply,
  ): Promise<void> {
    const answer: StoredAnswerEntity = {
      ...reply,
      ...key,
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
