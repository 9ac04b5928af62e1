import { hash, randomBytes } from 'node:crypto';

const LIFETIME_MS: number = 24 * 60 * 60 * 1000;

/** All that may be logged of a registration: a token is a secret, and a scope may name a user's app. */
export interface Registration {
  readonly scopeHash: string;
  readonly references: number;
  readonly reused: boolean;
}

interface RouteEntry {
  readonly scope: string;
  readonly token: string;
  readonly expiresAt: number;
  references: number;
}

/** The live routes, in memory only. A token that has ended is never given out again. */
export class RouteTable {
  /** Oldest first, which is also the order in which they expire. */
  private readonly byToken: Map<string, RouteEntry> = new Map();
  private readonly byScope: Map<string, RouteEntry> = new Map();

  constructor(private readonly onRegister?: (registration: Registration) => void) {}

  register(scope: string): string {
    this.dropExpired();
    const entry: RouteEntry = this.byScope.get(scope) ?? this.create(scope);
    const references: number = ++entry.references;
    this.onRegister?.({ scopeHash: hash('sha256', scope).slice(0, 16), references, reused: references > 1 });
    return entry.token;
  }

  release(token: string): void {
    const entry: RouteEntry | undefined = this.byToken.get(token);
    if (entry !== undefined && --entry.references === 0) this.drop(entry);
  }

  isLive(token: string): boolean {
    this.dropExpired();
    return this.byToken.has(token);
  }

  private create(scope: string): RouteEntry {
    const token: string = `decision-${randomBytes(32).toString('hex')}`;
    const entry: RouteEntry = { scope, token, expiresAt: Date.now() + LIFETIME_MS, references: 0 };
    this.byToken.set(token, entry);
    this.byScope.set(scope, entry);
    return entry;
  }

  private dropExpired(): void {
    for (const entry of this.byToken.values()) {
      if (entry.expiresAt > Date.now()) return;
      this.drop(entry);
    }
  }

  private drop({ token, scope }: RouteEntry): void {
    this.byToken.delete(token);
    this.byScope.delete(scope);
  }
}
