import { Injectable } from '@nestjs/common';
import { Database, type Reader } from '../../platform/database/database.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import type { EventEntity } from './event.entity.js';

/** The events of a conversation from just after one id up to and including another. */
export type EventRange = readonly [afterId: number, untilId: number];

/** Reads earlier messages. Every judged event and every delivery does, which is why the SQL is written out. */
@Injectable()
export class ConversationHistory {
  constructor(private readonly database: Database) {}

  /** The newest messages before this one, oldest first. Skipped ones and replies count. */
  before({ conversationKey, id }: EventEntity, limit: number): Promise<HistoryEntry[]> {
    return newest(this.database.read, 'conversation_key = ? AND id < ?', [conversationKey, id], limit);
  }

  /** The newest messages of these spans, oldest first, without this agent's own replies. */
  forAgent(
    reader: Reader,
    agent: string,
    conversationKey: string,
    spans: readonly EventRange[],
    limit: number,
  ): Promise<HistoryEntry[]> {
    const inSpans: string = spans.map(() => '(id > ? AND id <= ?)').join(' OR ');
    const isOwnReply: string = 'SELECT 1 FROM deliveries d WHERE d.id = events.reply_to AND d.agent = ?';
    const condition: string = `conversation_key = ? AND (${inSpans}) AND (reply_to IS NULL OR NOT EXISTS (${isOwnReply}))`;
    return newest(reader, condition, [conversationKey, ...spans.flat(), agent], limit);
  }
}

async function newest(
  reader: Reader,
  condition: string,
  parameters: unknown[],
  limit: number,
): Promise<HistoryEntry[]> {
  if (limit === 0) return [];
  const rows: { entry: string }[] = await reader.query(
    `SELECT entry FROM events WHERE ${condition} AND entry IS NOT NULL ORDER BY id DESC LIMIT ?`,
    [...parameters, limit],
  );
  return (JSON.parse(`[${rows.map(({ entry }) => entry).join(',')}]`) as HistoryEntry[]).toReversed();
}
