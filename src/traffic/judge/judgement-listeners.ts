import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../platform/database/database.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';

/** Runs in the transaction that stores the evaluation, so it must only note work for later. */
export type JudgementListener = (transaction: Transaction, evaluation: Evaluation) => Promise<void>;

/** Lets a later module hear of each live event's evaluations. */
@Injectable()
export class JudgementListeners {
  private readonly listeners: JudgementListener[] = [];

  register(listener: JudgementListener): void {
    this.listeners.push(listener);
  }

  async notify(transaction: Transaction, evaluation: Evaluation): Promise<void> {
    for (const listener of this.listeners) await listener(transaction, evaluation);
  }
}
