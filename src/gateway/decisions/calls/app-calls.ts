import { Injectable } from '@nestjs/common';
import { ApiError } from '../../../platform/errors/api-error.js';
import { ExtensionPoint, Extensions } from '../../../platform/extensions.js';
import type { AppCall, CallOutcome } from '../../apps/app-call.js';
import type { Caller } from '../../apps/callers.service.js';
import type { Model } from '../../catalog/model.entity.js';
import type { ExecutionOrder } from '../execution-order.js';
import type { Execution } from '../execution.service.js';
import type { Question } from '../question.js';
import { packAnswers, type RecordedAnswer, wordingOf } from './recorded-answers.js';

/** Whether a namespace keeps any text at all, which outranks an App's `keepText`. */
export interface TextPolicy {
  keepsText(namespaceId: number): Promise<boolean>;
}

export const TEXT_POLICIES: ExtensionPoint<TextPolicy> = new ExtensionPoint();

export interface AnsweredCall {
  readonly appCall: AppCall;
  readonly model: Model;
  readonly answeredBy?: string;
  readonly questions: ReadonlyMap<string, Question>;
  readonly answers: readonly RecordedAnswer[];
}

/** A later module that follows Apps' answers. It runs in each call, so it only notes work. */
export interface CallListener {
  onAnswered(call: AnsweredCall): void;
}

export const CALL_LISTENERS: ExtensionPoint<CallListener> = new ExtensionPoint();

/** Decides what the record of an App's call holds. The meter writes it. */
@Injectable()
export class AppCalls {
  private listeners: CallListener[] | undefined;

  constructor(private readonly extensions: Extensions) {}

  /** Undefined for a call that is not an App's. */
  async begin({ user, app }: Caller, about: Pick<AppCall, 'metadata' | 'decisionId'>): Promise<AppCall | undefined> {
    if (app === undefined) return undefined;
    const isDrawn: boolean = Math.random() < (app.spec.keepText ?? 0);
    const keepsText: boolean =
      isDrawn && ((await this.extensions.of(TEXT_POLICIES)[0]?.keepsText(app.namespaceId)) ?? false);
    return { app, userId: user?.id, keepsText, ...about };
  }

  answered(
    appCall: AppCall,
    { model, request: { questions, state } }: ExecutionOrder,
    { answers: given, answeredBy, latencyMs }: Pick<Execution, 'answers' | 'answeredBy' | 'latencyMs'>,
  ): CallOutcome {
    const answers: RecordedAnswer[] = Array.from(given, ([name, answer]) => ({
      name,
      wording: wordingOf(questions.get(name)!),
      answer,
    }));
    this.listeners ??= this.extensions.of(CALL_LISTENERS);
    for (const listener of this.listeners) listener.onAnswered({ appCall, model, answeredBy, questions, answers });
    return { latencyMs, answeredBy, answers: packAnswers(answers), state: appCall.keepsText ? state.text : undefined };
  }
}

/** What a record or a span says of a failure: the code that the caller got, and no words. */
export function errorCodeOf(error: unknown): string {
  return error instanceof ApiError ? error.code : 'internal_error';
}
