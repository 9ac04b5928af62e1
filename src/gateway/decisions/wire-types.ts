// The JSON of `POST /api/models/decisions`, for programs that call it. The server reads it as text instead.
import type { Usage } from '../billing/usage.js';
import type { Answer, AnswerNote, ScoreAnswer } from './answer.js';

export type Content = string | object;

export type Question =
  | { type: 'noul'; instructions: Content; criteria?: { true?: Content | null; false?: Content | null } }
  | { type: 'choice'; instructions: Content; criteria: Record<string, Content | null> }
  | { type: 'score'; instructions: Content; criteria: Content[] };

export interface DecisionRequest {
  /** An id from the catalog. */
  model: string;
  state: Content;
  questions: Record<string, Question>;
}

export interface DecisionResponse {
  model: string;
  request_id: string;
  latency_ms: number;
  usage?: Usage;
  answers: Record<string, Exclude<Answer, ScoreAnswer> | (ScoreAnswer & { legend: Record<string, Content> })>;
  /** From the embedded model only. */
  notes?: Record<string, AnswerNote>;
}
