import type { IncomingHttpHeaders } from 'node:http';
import { MEBIBYTE } from '../../../platform/http/payload.js';
import type { OutboundClient, OutboundRequest } from '../../../platform/outbound/outbound-client.js';
import { webhookHeaders } from '../../../platform/outbound/standard-webhooks.js';
import { CallFailed, hasStatus, onlyKept, requireSuccess } from './call-failed.js';
import { Payload } from './payload.js';

const MAX_REPLY_BYTES: number = 8 * MEBIBYTE;

/** One connector's way to its platform. Secrets are decrypted only for a call that is made. */
export interface Link {
  readonly root: string | undefined;
  readonly replyUrl: string | undefined;
  readonly hasToken: boolean;
  headers(): Record<string, string>;
  secret(): string;
}

export interface PlatformReply {
  readonly headers: IncomingHttpHeaders;
  readonly payload: Payload;
}

/** Calls one platform. Paths go after the configured address: none in a payload or a reply is ever followed. */
export class PlatformClient {
  constructor(
    private readonly outbound: OutboundClient,
    private readonly link: Link,
    private readonly signal: AbortSignal,
  ) {}

  get hasToken(): boolean {
    return this.link.hasToken;
  }

  async get(path: string): Promise<PlatformReply> {
    return this.send(this.request('GET', path));
  }

  /** Whether nothing is at `path`. A host also answers 404 for what a token may not see, so `parent` must be readable. */
  async isMissing(path: string, parent: string): Promise<boolean> {
    return (await this.find(path, parent)) === undefined;
  }

  /** Like `get`, but gives nothing for what `isMissing`. */
  async find(path: string, parent: string): Promise<PlatformReply | undefined> {
    try {
      return await this.get(path);
    } catch (error: unknown) {
      if (!hasStatus(error, 404)) throw error;
      await this.get(parent);
      return undefined;
    }
  }

  async post(path: string, body: object): Promise<PlatformReply> {
    if (!this.link.hasToken) throw new CallFailed(onlyKept('The connector has no token'));
    return this.send({ ...this.request('POST', path), body: JSON.stringify(body) });
  }

  /** Posts to the connector's `replyUrl`, signed as its own events are. */
  async postSigned(id: string, json: object): Promise<PlatformReply> {
    const { replyUrl: url } = this.link;
    if (url === undefined) throw new CallFailed(onlyKept('The connector has no replyUrl'));
    const body: string = JSON.stringify(json);
    const headers: Record<string, string> = webhookHeaders(this.link.secret(), id, body);
    return this.send({ method: 'POST', url, headers, body, signal: this.signal });
  }

  /** The start of a text of any length. */
  async getStart(path: string, maxBytes: number): Promise<{ text: string; isWhole: boolean }> {
    const { status, headers, body } = await this.outbound.open(this.request('GET', path));
    try {
      requireSuccess(status, headers);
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
    if (this.link.root === undefined) throw new CallFailed(onlyKept('The connector has no baseUrl'));
    const headers: Record<string, string> = {
      ...(method === 'POST' && { 'content-type': 'application/json; charset=utf-8' }),
      ...this.link.headers(),
    };
    return { method, url: this.link.root + path, headers, signal: this.signal };
  }

  private async send(request: OutboundRequest): Promise<PlatformReply> {
    const { status, headers, body } = await this.outbound.send(request, MAX_REPLY_BYTES);
    requireSuccess(status, headers, body);
    return { headers, payload: new Payload(jsonIn(body)) };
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

function jsonIn(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}
