import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { DateUtils } from 'typeorm/util/DateUtils.js';
import { Database, type Transaction } from '../../../platform/database/database.js';
import { insertRow, marksFor } from '../../../platform/database/rows.js';
import { type JsonMember, JsonText, stringifyJson } from '../../../platform/json/json-text.js';
import type { Asked } from '../evaluator.js';
import { type EvaluationEntity, SentEntryEntity } from './evaluation.entity.js';
import { packIds, unpackIds } from './packed-ids.js';

/** An entry is kept this much longer than it is needed, so that each use need not write to it. */
const MARGIN_MS: number = 60 * 60_000;

type StoredState = Pick<EvaluationEntity, 'input' | 'historyIds'>;

interface Known {
  readonly id: number;
  readonly digest: string;
  readonly isDue: number;
}

/**
 * Stores the states that models were sent. Each message of a busy channel is in a hundred histories, so it is stored
 * once and referred to. The SQL is written out because every judged event runs it.
 */
@Injectable()
export class SentStates {
  constructor(private readonly database: Database) {}

  async store(transaction: Transaction, namespaceId: number, { state, context }: Asked): Promise<StoredState> {
    if (!context?.history.length) return { input: state.text, historyIds: null };
    const members: Map<string, JsonText> = new Map(state.members());
    const ids: number[] = await this.idsOf(transaction, namespaceId, [
      ...context.history,
      members.get('currentMessage')!,
    ]);
    return { input: withMessages(members, [], null), historyIds: packIds(ids) };
  }

  /** The exact text that was sent, if it was kept. */
  async read({ input, historyIds }: StoredState): Promise<string | null> {
    if (!input || !historyIds) return input ?? null;
    const ids: number[] = unpackIds(historyIds);
    const byId: Map<number, JsonText> = await this.entriesOf(ids);
    // An entry is gone only if its evaluation is being pruned too.
    if (ids.some((id) => !byId.has(id))) return null;
    const messages: JsonText[] = ids.map((id) => byId.get(id)!);
    return withMessages(JsonText.parse(input).members(), messages.slice(0, -1), messages.at(-1)!);
  }

  /** Each state with its current message but no earlier one, in one read. */
  async readWithoutHistory(states: readonly StoredState[]): Promise<(string | null)[]> {
    const ids: number[] = states.map(({ historyIds }) => (historyIds ? unpackIds(historyIds).at(-1)! : 0));
    const byId: Map<number, JsonText> = await this.entriesOf(ids);
    return states.map(({ input, historyIds }, index) => {
      if (!input || !historyIds) return input ?? null;
      const current: JsonText | undefined = byId.get(ids[index]!);
      return current === undefined ? null : withMessages(JsonText.parse(input).members(), [], current);
    });
  }

  private async entriesOf(ids: readonly number[]): Promise<Map<number, JsonText>> {
    const entries: SentEntryEntity[] = await this.database.read.findBy(SentEntryEntity, { id: In(ids) });
    return new Map(entries.map(({ id, json }) => [id, JsonText.parse(json)]));
  }

  private async idsOf(transaction: Transaction, namespaceId: number, entries: readonly JsonText[]): Promise<number[]> {
    const digests: string[] = entries.map(({ text }) => hash('sha256', text, 'base64url').slice(0, 22));
    const now: Date = new Date();
    const neededUntil: Date = new Date(now.getTime() + MARGIN_MS);
    let known: Known[] = await this.find(transaction, namespaceId, digests, now);
    const due: number[] = known.filter(({ isDue }) => isDue).map(({ id }) => id);
    if (due.length > 0) {
      await transaction.update(SentEntryEntity, due, { neededUntil });
      // Pruning may have taken some of them first.
      known = await this.find(transaction, namespaceId, digests, now);
    }

    const ids: Map<string, number> = new Map(known.map(({ digest, id }) => [digest, id]));
    for (const [index, digest] of digests.entries()) {
      if (ids.has(digest)) continue;
      const json: string = entries[index]!.text;
      ids.set(digest, (await insertRow(transaction, SentEntryEntity, { namespaceId, digest, neededUntil, json })).id);
    }
    return digests.map((digest) => ids.get(digest)!);
  }

  private find(transaction: Transaction, namespaceId: number, digests: string[], now: Date): Promise<Known[]> {
    return transaction.query(
      `SELECT id, digest, needed_until < ? AS isDue FROM sent_entries WHERE namespace_id = ? AND digest IN (${marksFor(digests)})`,
      [DateUtils.mixedDateToUtcDatetimeString(now), namespaceId, ...digests],
    );
  }
}

function withMessages(state: Iterable<JsonMember>, history: readonly JsonText[], current: JsonText | null): string {
  return stringifyJson(new Map<string, unknown>(state).set('history', history).set('currentMessage', current));
}
