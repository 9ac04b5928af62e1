import { Injectable } from '@nestjs/common';
import type { Counter } from 'prom-client';
import { Database, type Transaction } from '../../../platform/database/database.js';
import { insertRow } from '../../../platform/database/rows.js';
import { objectOrEmpty } from '../../../platform/json/json-text.js';
import { Metrics } from '../../../platform/metrics/metrics.js';
import { isRestricted } from '../../library/decision.js';
import type { Asked } from '../evaluator.js';
import {
  type Evaluation,
  type EvaluationDetail,
  EvaluationEntity,
  type EvaluationOutcome,
  EvaluationStepEntity,
  type Source,
} from './evaluation.entity.js';
import { HistorySettingsService } from './history-settings.service.js';
import { SentStates } from './sent-states.js';

export interface NewEvaluation extends Omit<EvaluationDetail, 'context' | 'daemon'> {
  readonly namespaceId: number;
  readonly source: Source;
  readonly eventId?: number;
  readonly binding?: string;
  readonly askedBy?: string;
  readonly outcome: EvaluationOutcome;
  readonly reason?: string;
  /** Absent when no model was asked. */
  readonly asked?: Asked;
  /** What the list shows the first line of. By default, the subject's title or the message. */
  readonly title?: string;
  /** For an App's call whose text is not kept. */
  readonly withholdsText?: boolean;
}

@Injectable()
export class EvaluationRecorder {
  private readonly recorded: Counter<'source' | 'outcome' | 'reason'>;

  constructor(
    private readonly database: Database,
    private readonly settings: HistorySettingsService,
    private readonly states: SentStates,
    metrics: Metrics,
  ) {
    this.recorded = metrics.counter('verdict_evaluations_total', 'Evaluations, by outcome and reason', [
      'source',
      'outcome',
      'reason',
    ]);
  }

  /** Takes the caller's transaction, so that an evaluation and what follows from it are stored together or not at all. */
  async record(transaction: Transaction, made: NewEvaluation): Promise<Evaluation> {
    const { namespaceId, asked, verdict, situation, conditions, observed, isHeld } = made;
    const keepsText: boolean = !made.withholdsText && (await this.settings.of(namespaceId, transaction)).keepsText;
    const { state: _state, history: _history, ...context } = asked?.context ?? { state: undefined, history: undefined };
    const evaluation: EvaluationEntity = await insertRow(transaction, EvaluationEntity, {
      namespaceId,
      source: made.source,
      eventId: made.eventId ?? null,
      binding: made.binding ?? null,
      askedBy: made.askedBy ?? null,
      outcome: made.outcome,
      reason: made.reason ?? null,
      title: keepsText ? firstLine(made.title ?? headlineOf(asked?.state.value)) : null,
      latencyMs: asked?.latencyMs ?? 0,
      costNanos: asked === undefined ? 0 : (asked.costNanos ?? null),
      createdAt: new Date(),
      detail: {
        verdict,
        situation,
        conditions,
        observed,
        isHeld,
        context: 'fits' in context ? context : undefined,
        daemon: asked?.daemon,
      },
      ...(keepsText && asked && (await this.states.store(transaction, namespaceId, asked))),
    });

    const steps: EvaluationStepEntity[] = [...(asked?.steps ?? [])].map(([step, answer], position) => ({
      evaluationId: evaluation.id,
      position,
      namespaceId,
      step,
      decisionId: answer.decision.id,
      decision: answer.decision.name,
      version: answer.version,
      wasRestricted: isRestricted(answer.decision),
      catalogId: answer.catalogId ?? null,
      answeredBy: answer.answeredBy ?? null,
      result: answer.result,
      note: answer.note ?? null,
    }));
    for (const step of steps) await insertRow(transaction, EvaluationStepEntity, step);
    const reason: string = verdict?.failure?.reason ?? made.reason ?? 'none';
    this.database.afterCommit(transaction, () =>
      this.recorded.inc({ source: made.source, outcome: made.outcome, reason }),
    );
    return Object.assign(evaluation, { steps, input: keepsText ? asked?.state.text : null });
  }
}

function headlineOf(state: unknown): string | undefined {
  const { subject, currentMessage, text } = objectOrEmpty(state);
  return [state, objectOrEmpty(subject).title, objectOrEmpty(currentMessage).text, text].find(
    (each) => typeof each === 'string',
  );
}

export function firstLine(text: string = ''): string | null {
  const line: string | undefined = /^\P{Cc}{1,81}/u.exec(text.trimStart())?.[0].toWellFormed();
  return line?.replace(/^(.{79}).{2}$/su, '$1…') ?? null;
}
