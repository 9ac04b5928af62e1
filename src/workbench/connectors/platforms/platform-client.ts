import type { IncomingHttpHeaders } from 'node:http';
import { MEBIBYTE } from '../../../platform/http/payload.js';
import { type FailedAttempt, requestedWait } from '../../../platform/outbound/attempt.js';
import type { OutboundClient, OutboundReply, OutboundRequest } from '../../../platform/outbound/outbound-client.js';
import { webhookHeaders } from '../../../platform/outbound/standard-webhooks.js';
import { Payload } from './payload.js';

const MAX_REPLY_BYTES: number = 8 * MEBIBYTE;
/** A token can be corrected, and GitHub reports a rate limit as 403. */
const WORTH_RETRYING: readonly number[] = [401, 403, 408, 409, 425, 429];

/** One connector's way to its platform. Secrets are decrypted only for a call that is made. */
export interface Link {
  readonly root: string | undefined;
  readonly replyUrl: string | undefined;
  readonly hasToken: boolean;
  headers(): Record<string, string>;
  secret(): string;
}

export interface PlatformReply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly payload: Payload;
}

export class CallFailed extends Error {
  constructor(readonly attempt: FailedAttempt) {
    super(attempt.cause);
  }
}

export function onlyKept(why: string): CallFailed {
  return new CallFailed({ result: 'refused for good', cause: `${why}, so the reply is only kept in the history` });
}

/** Calls one platform. Paths go after the configured address: none in a payload or a reply is ever followed. */
export class PlatformClient {
  constructor(
    private readonly outbound: OutboundClient,
    private readonly link: Link,
    private readonly signal: AbortSignal,
  ) {}

  async get(path: string): Promise<PlatformReply> {
    return this.send(this.request('GET', path));
  }

  async post(path: string, body: object): Promise<PlatformReply> {
    if (!this.link.hasToken) throw onlyKept('The connector has no token');
    return this.send({ ...this.request('POST', path), body: JSON.stringify(body) });
  }

  /** Posts to the connector's `replyUrl`, signed as its own events are. */
  async postSigned(id: string, json: object): Promise<PlatformReply> {
    const { replyUrl: url } = this.link;
    if (url === undefined) throw onlyKept('The connector has no replyUrl');
    const body: string = JSON.stringify(json);
    const headers: Record<string, string> = webhookHeaders(this.link.secret(), id, body);
    return this.send({ method: 'POST', url, headers, body, signal: this.signal });
  }

  /** The start of a text of any length. */
  async getStart(path: string, maxBytes: number): Promise<{ text: string; isWhole: boolean }> {
    const { body, ...reply } = await this.outbound.open(this.request('GET', path));
    try {
      requireSuccess(reply);
      const chunks: Buffer[] = [];
      let size: number = 0;
      for await (const chunk of body as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        if ((size += chunk.length) > maxBytes) break;
      }
      return { text: Buffer.concat(chunks, Math.min(size, maxBytes)).toString(), isWhole: size <= maxBytes };
    } finally {
      body.destroy();
    }
  }

  private request(method: 'GET' | 'POST', path: string): OutboundRequest {
    if (this.link.root === undefined) throw onlyKept('The connector has no baseUrl');
    const headers: Record<string, string> = {
      'user-agent': 'verdict',
      ...(method === 'POST' && { 'content-type': 'application/json; charset=utf-8' }),
      ...this.link.headers(),
    };
    return { method, url: this.link.root + path, headers, signal: this.signal };
  }

  private async send(request: OutboundRequest): Promise<PlatformReply> {
    const { body, ...reply } = await this.outbound.send(request, MAX_REPLY_BYTES);
    requireSuccess(reply);
    return { ...reply, payload: new Payload(jsonIn(body)) };
  }
}

/** One step of a path, from a name that a payload gave. */
export function segment(name: string): string {
  if (!/^\.*$/.test(name)) return encodeURIComponent(name);
  throw new CallFailed({
    result: 'refused for good',
    cause: 'The event holds a name that cannot be part of an address',
  });
}

/** `baseUrl` with the API's own path at its end, whether or not it was written so. */
export function rootAt(baseUrl: string, apiPath: string = ''): string {
  const base: string = new URL(baseUrl).href.replace(/\/+$/, '');
  return base.endsWith(apiPath) ? base : base + apiPath;
}

function requireSuccess({ status, headers }: Omit<OutboundReply, 'body'>): void {
  if (status >= 200 && status < 300) return;
  const cause: string = `The platform answered ${status}`;
  throw new CallFailed(
    status >= 500 || WORTH_RETRYING.includes(status)
      ? { result: 'failed', cause, retryAfterMs: requestedWait(headers['retry-after']) }
      : { result: 'refused for good', cause },
  );
}

function jsonIn(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}
