// The JSON of `POST /api/models/decisions`, for programs that call it. The server reads it as text instead.
import type { Usage } from '../billing/usage.js';
import type { Answer, AnswerNote, ScoreAnswer } from './answer.js';

export type WireContent = string | object;

export type WireQuestion =
  | { type: 'noul'; instructions: WireContent; criteria?: { true?: WireContent | null; false?: WireContent | null } }
  | { type: 'choice'; instructions: WireContent; criteria: Record<string, WireContent | null> }
  | { type: 'score'; instructions: WireContent; criteria: WireContent[] };

export interface WireRequest {
  /** An id from the catalog. */
  model: string;
  state: WireContent;
  questions: Record<string, WireQuestion>;
}

export interface WireResponse {
  model: string;
  request_id: string;
  latency_ms: number;
  usage?: Usage;
  answers: Record<string, Exclude<Answer, ScoreAnswer> | (ScoreAnswer & { legend: Record<string, WireContent> })>;
  /** From the embedded model only. */
  notes?: Record<string, AnswerNote>;
}
