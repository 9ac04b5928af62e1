import type { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import {
  LINK_PATH,
  PROTOCOL,
  PROTOCOL_HEADER,
  REPLACED,
  REVOKED,
  type ServerMessage,
  SILENCE_MS,
  type Synced,
} from '../../workbench/agents/daemons/protocol.js';
import type { CommandRunner, Log } from './command-runner.js';
import type { Forwarder } from './forwarder.js';

const FIRST_WAIT_MS: number = 250;
const LONGEST_WAIT_MS: number = 10_000;

export interface DaemonParts {
  readonly url: string;
  readonly token: string;
  readonly proxy?: Agent;
  readonly runner: CommandRunner;
  readonly forwarder: Forwarder;
  readonly log: Log;
}

export type DaemonExit = 'stopped' | 'refused' | 'replaced';

/** Keeps one outward connection to the server, and does what arrives on it. */
export class DaemonClient {
  private waitMs: number = FIRST_WAIT_MS;

  constructor(private readonly parts: DaemonParts) {}

  /** Connects again after any loss, until it is stopped or the server turns it away. */
  async run(stop: AbortSignal): Promise<DaemonExit> {
    while (!stop.aborted) {
      const ending: DaemonExit | undefined = await this.connect(stop);
      if (ending !== undefined) return ending;
      await sleep(this.waitMs * (0.5 + Math.random() / 2), undefined, { signal: stop }).catch(() => undefined);
      this.waitMs = Math.min(this.waitMs * 2, LONGEST_WAIT_MS);
    }
    return 'stopped';
  }

  private connect(stop: AbortSignal): Promise<DaemonExit | undefined> {
    const { url, token, proxy: agent, log } = this.parts;
    const headers: Record<string, string> = { authorization: `Bearer ${token}`, [PROTOCOL_HEADER]: PROTOCOL };
    const socket: WebSocket = new WebSocket(url.replace(/^http/, 'ws') + LINK_PATH, { headers, agent });
    const calls: Map<number, AbortController> = new Map();
    const hangUp = (): void => socket.terminate();
    const silence: NodeJS.Timeout = setTimeout(hangUp, SILENCE_MS);
    let ending: DaemonExit | undefined;
    let cause: string | undefined;
    stop.addEventListener('abort', hangUp);

    socket
      .on('open', () => {
        this.waitMs = FIRST_WAIT_MS;
        log(`Connected to ${url}`);
      })
      .on('ping', () => silence.refresh())
      .on('message', (data: Buffer) => void this.answer(socket, data, calls).catch(hangUp))
      .on('error', (error: NodeJS.ErrnoException) => (cause ??= error.code ?? error.message))
      .on('unexpected-response', (_request, { statusCode }) => {
        if (statusCode === 401) ending = 'refused';
        cause = `it answered ${statusCode}`;
        hangUp();
      });

    return new Promise((resolve) => {
      socket.once('close', (code: number) => {
        clearTimeout(silence);
        stop.removeEventListener('abort', hangUp);
        for (const call of calls.values()) call.abort();
        if (code === REVOKED || code === REPLACED) ending = code === REVOKED ? 'refused' : 'replaced';
        if (ending === undefined && !stop.aborted)
          log(`No connection to ${url} (${cause ?? 'it was closed'}). Trying again`);
        resolve(ending);
      });
    });
  }

  private async answer(socket: WebSocket, data: Buffer, calls: Map<number, AbortController>): Promise<void> {
    const message: ServerMessage = JSON.parse(data.toString()) as ServerMessage;
    if (message.type === 'cancel') return calls.get(message.id)?.abort();
    const call: AbortController = new AbortController();
    calls.set(message.id, call);
    const result: object = await this.perform(message, call.signal).finally(() => calls.delete(message.id));
    // A command outlives its connection, and its end is kept for when the server asks again.
    if (call.signal.aborted) return;
    socket.send(JSON.stringify({ id: message.id, result }));
    if (message.type === 'deliver') this.parts.runner.reported(message.request.deliveryId);
  }

  private async perform(message: Exclude<ServerMessage, { type: 'cancel' }>, signal: AbortSignal): Promise<object> {
    const { runner, forwarder, log } = this.parts;
    switch (message.type) {
      case 'deliver':
        return runner.deliver(message.request);
      case 'evaluate':
        return forwarder.forward(message.request, signal);
      case 'sync': {
        const { agents } = message.request;
        const unserved: string[] = agents.filter((agent) => runner.commandFor(agent) === undefined);
        log(
          `Agents: ${agents.map((agent) => (unserved.includes(agent) ? `${agent} (no command)` : agent)).join(', ') || 'none yet'}`,
        );
        const models: Synced['models'] = agents.flatMap((agent) => {
          const listed: string[] | undefined = runner.commandFor(agent)?.models;
          return listed === undefined ? [] : [[agent, listed]];
        });
        return { unserved, models, maxEvaluations: forwarder.limit } satisfies Synced;
      }
    }
  }
}
