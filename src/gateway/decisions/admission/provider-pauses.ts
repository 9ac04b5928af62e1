import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type WindowCount, WindowCounts } from '../../../platform/redis/window-counts.js';
import { AskLater, LONGEST_PAUSE_SECONDS } from './stored-work.js';

/** One key at one endpoint. */
export interface ProviderAccount {
  readonly endpoint: string;
  readonly authorization: string | undefined;
  /** Set for a call from a team's own machine, where the same address may be another provider. */
  readonly relayedFor?: number;
}

/** The providers that have said to wait, which every replica then sends no stored work. */
@Injectable()
export class ProviderPauses {
  private readonly pauses: WindowCount;

  constructor(counts: WindowCounts) {
    this.pauses = counts.named('pauses', LONGEST_PAUSE_SECONDS);
  }

  /** A pause that ends later is kept. */
  async begin(account: ProviderAccount, seconds: number): Promise<void> {
    const capped: number = Math.min(seconds, LONGEST_PAUSE_SECONDS);
    if ((await this.remainingMs(account)) < capped * 1000) await this.pauses.set(keyOf(account), 1, capped);
  }

  async throwIfPaused(account: ProviderAccount): Promise<void> {
    const remainingMs: number = await this.remainingMs(account);
    if (remainingMs > 0) throw new AskLater('The provider has said to wait', remainingMs);
  }

  private async remainingMs(account: ProviderAccount): Promise<number> {
    return (await this.pauses.get(keyOf(account)))?.msBeforeNext ?? 0;
  }
}

/** Hashed, so that no key reaches Redis. */
function keyOf({ endpoint, authorization, relayedFor }: ProviderAccount): string {
  return hash('sha256', JSON.stringify([endpoint, authorization, relayedFor]), 'base64url');
}
