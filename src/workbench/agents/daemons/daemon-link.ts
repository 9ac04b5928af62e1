import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { type JsonObject, objectOrEmpty } from '../../../platform/json/json-text.js';
import type { Daemon } from './daemon.js';
import type { Presence } from './presence.js';
import { type Calls, SILENCE_MS } from './protocol.js';

export class LinkClosed extends Error {}

interface Waiter {
  resolve(result: JsonObject): void;
  reject(reason: unknown): void;
}

/** One connected daemon. What it answers is input from outside, and is returned unchecked. */
export class DaemonLink implements Presence {
  readonly id: string = randomUUID();
  readonly connectedAt: Date = new Date();
  commands: ReadonlyMap<string, boolean> | undefined;
  private readonly waiters: Map<unknown, Waiter> = new Map();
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
