import { randomUUID } from 'node:crypto';
import { Semaphore } from 'async-mutex';
import type { WebSocket } from 'ws';
import { withDeadline } from '../../../platform/deadline.js';
import { type JsonObject, objectOrEmpty } from '../../../platform/json/json-text.js';
import type { Daemon } from './daemon.js';
import type { Offer, Presence } from './presence.js';
import { type Calls, type Forwarded, MOST_EVALUATIONS, SILENCE_MS, USUAL_EVALUATIONS } from './protocol.js';

export class LinkClosed extends Error {}

interface PendingRequest {
  resolve(result: JsonObject): void;
  reject(reason: unknown): void;
}

/** One connected daemon. What it answers is input from outside, and is returned unchecked. */
export class DaemonLink implements Presence {
  readonly id: string = randomUUID();
  readonly connectedAt: Date = new Date();
  commands: ReadonlyMap<string, Offer> | undefined;
  /** One for each call to a provider that the daemon has room for. */
  private readonly places: Semaphore = new Semaphore(USUAL_EVALUATIONS);
  private placeCount: number = USUAL_EVALUATIONS;
  private readonly waiters: Map<unknown, PendingRequest> = new Map();
  private lastId: number = 0;

  constructor(
    /** As it was when it connected. */
    readonly daemon: Daemon,
    readonly protocol: string,
    readonly socket: WebSocket,
  ) {
    const silence: NodeJS.Timeout = setTimeout(() => socket.terminate(), SILENCE_MS).unref();
    socket
      .on('pong', () => silence.refresh())
      .on('message', (data: Buffer) => this.receive(data))
      // A close follows.
      .on('error', () => undefined)
      .once('close', () => {
        clearTimeout(silence);
        for (const waiter of this.waiters.values()) waiter.reject(new LinkClosed());
      });
  }

  /** Tells the daemon who its agents are, and learns what it can do for them. */
  async sync(agents: string[]): Promise<void> {
    const { unserved, models, maxEvaluations } = await this.call('sync', { agents });
    const listed: Map<unknown, unknown> = new Map(
      Array.isArray(models) ? (models.filter(Array.isArray) as [unknown, unknown][]) : [],
    );
    const offerFor = (agent: string): Offer => {
      if (!Array.isArray(unserved) || unserved.includes(agent)) return false;
      const itsModels: unknown = listed.get(agent);
      return Array.isArray(itsModels) ? itsModels.map(String) : true;
    };
    this.commands = new Map(agents.map((agent) => [agent, offerFor(agent)]));

    if (!Number.isInteger(maxEvaluations)) return;
    const count: number = Math.min(Math.max(maxEvaluations as number, 1), MOST_EVALUATIONS);
    this.places.setValue(this.places.getValue() + count - this.placeCount);
    this.placeCount = count;
  }

  /** With `timeoutMs` it waits until the daemon has room, and the time starts only then. Without, it does not wait. */
  async evaluate(
    request: Calls['evaluate']['request'],
    timeoutMs: number | undefined,
    signal?: AbortSignal,
  ): Promise<JsonObject> {
    if (timeoutMs === undefined && this.places.isLocked()) return { failure: 'full' } satisfies Forwarded;
    return this.places.runExclusive(async () => {
      if (timeoutMs === undefined) return this.call('evaluate', request, signal);
      const timedOut: Error = new Error('The provider did not answer in time');
      return withDeadline({ ms: timeoutMs, outer: signal, onTimeout: () => timedOut }, (limited) =>
        this.call('evaluate', request, limited),
      ).catch((error: unknown) => {
        if (error === timedOut) return { failure: 'timed out' } satisfies Forwarded;
        throw error;
      });
    });
  }

  async call<Type extends keyof Calls>(
    type: Type,
    request: Calls[Type]['request'],
    signal?: AbortSignal,
  ): Promise<JsonObject> {
    signal?.throwIfAborted();
    if (this.socket.readyState !== this.socket.OPEN) throw new LinkClosed();
    const id: number = ++this.lastId;
    const cancel = (): void => {
      this.waiters.get(id)?.reject(signal!.reason);
      this.socket.send(JSON.stringify({ id, type: 'cancel' }));
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.waiters.set(id, { resolve, reject });
        this.socket.send(JSON.stringify({ id, type, request }));
      });
    } finally {
      this.waiters.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  private receive(data: Buffer): void {
    try {
      const { id, result } = objectOrEmpty(JSON.parse(data.toString()));
      this.waiters.get(id)?.resolve(objectOrEmpty(result));
    } catch {
      this.socket.close(1007, 'A message is not JSON');
    }
  }
}
