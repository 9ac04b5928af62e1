import { Injectable } from '@nestjs/common';
import { In, LessThan } from 'typeorm';
import { CallEntity, CallTextEntity } from '../../gateway/apps/call.entity.js';
import type { Answer } from '../../gateway/decisions/answer.js';
import { type RecordedAnswer, unpackAnswers } from '../../gateway/decisions/calls/recorded-answers.js';
import { Database } from '../../platform/database/database.js';
import { ASKED_WORDING, markOf } from '../calls/call-search.js';
import { letOthersRun, PAGE_ROWS } from '../pages.js';
import type { FoundQuestionEntity } from './found-question.entity.js';

const MAX_KEPT_CALLS_SAVED: number = 10_000;

/** A call whose state was kept, with its answer to one question. */
export interface KeptCall extends Pick<
  CallEntity,
  'modelName' | 'modelType' | 'answeredBy' | 'latencyMs' | 'costNanos'
> {
  readonly textId: number;
  readonly bytes: number;
  readonly answer: Answer;
  readonly isOnlyQuestion: boolean;
}

type KeptRow = Omit<KeptCall, 'answer' | 'isOnlyQuestion'> & { readonly answers: string };

@Injectable()
export class KeptCalls {
  constructor(private readonly database: Database) {}

  /** The newest that asked this question, oldest first, without their states. */
  async of({ appId, wording }: FoundQuestionEntity): Promise<KeptCall[]> {
    const { read } = this.database;
    const kept: KeptCall[] = [];
    for (let before: number = Number.MAX_SAFE_INTEGER; kept.length < MAX_KEPT_CALLS_SAVED; await letOthersRun()) {
      const texts: CallTextEntity[] = await read.find(CallTextEntity, {
        select: { id: true },
        where: { appId, id: LessThan(before) },
        order: { id: 'DESC' },
        take: PAGE_ROWS,
      });
      if (texts.length === 0) break;
      before = texts.at(-1)!.id;
      const rows: KeptRow[] = await read
        .createQueryBuilder(CallTextEntity, 't')
        .innerJoin(CallEntity, 'c', 'c.requestId = t.requestId')
        .select([
          't.id AS textId',
          'OCTET_LENGTH(t.state) AS bytes',
          'c.answers AS answers',
          'c.costNanos AS costNanos',
        ])
        .addSelect([
          'c.modelName AS modelName',
          'c.modelType AS modelType',
          'c.answeredBy AS answeredBy',
          'c.latencyMs AS latencyMs',
        ])
        .where({ id: In(texts.map(({ id }) => id)) })
        .andWhere(ASKED_WORDING, { wording: markOf(wording) })
        .orderBy('t.id', 'DESC')
        .getRawMany();
      kept.push(...rows.flatMap((row) => keptCallOf(row, wording) ?? []));
    }
    return kept.slice(0, MAX_KEPT_CALLS_SAVED).reverse();
  }

  /** Without any that retention has pruned meanwhile. */
  async withStates(calls: readonly KeptCall[]): Promise<[KeptCall, string][]> {
    const texts: CallTextEntity[] = await this.database.read.findBy(CallTextEntity, {
      id: In(calls.map(({ textId }) => textId)),
    });
    const states: Map<number, string> = new Map(texts.map(({ id, state }) => [id, state]));
    return calls.filter(({ textId }) => states.has(textId)).map((call) => [call, states.get(call.textId)!]);
  }
}

function keptCallOf({ answers: packed, ...call }: KeptRow, wording: string): KeptCall | undefined {
  const answers: RecordedAnswer[] = unpackAnswers(packed);
  const answer: Answer | undefined = answers.find((each) => each.wording === wording)?.answer;
  return answer && { ...call, answer, isOnlyQuestion: answers.length === 1 };
}
