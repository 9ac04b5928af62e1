import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Axios, type AxiosResponse, type InternalAxiosRequestConfig } from 'axios';
import type { Dispatcher } from 'undici';
import { PayloadError, readPayload } from '../http/payload.js';
import { Settings } from '../settings/settings.js';
import { AddressPolicy } from './address-policy.js';
import { Connections } from './connections.js';
import { OutboundError } from './outbound-error.js';

export interface OutboundRequest {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Serialised by the caller: axios drops keys such as `constructor` from an object. */
  readonly body?: string;
  /** The whole deadline, the reply's body included. When it fires, the call rejects with its reason. */
  readonly signal: AbortSignal;
}

export interface OutboundReply<Body = Buffer> {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Body;
}

/** The one way out. It makes one attempt, follows no redirect, and leaves every status to its caller. */
@Injectable()
export class OutboundClient implements OnApplicationShutdown {
  private readonly connections: Connections;
  private readonly axios: Axios = new Axios({ adapter: (config) => this.dispatch(config) });

  constructor(
    private readonly policy: AddressPolicy,
    settings: Settings,
  ) {
    this.connections = new Connections(policy, settings);
  }

  /** Sends a request and reads the reply, which may hold `maxBytes` after decompression. */
  async send(request: OutboundRequest, maxBytes: number): Promise<OutboundReply> {
    const { status, headers, body } = await this.open(request);
    try {
      return { status, headers, body: await readPayload(body, headers, maxBytes) };
    } catch (error: unknown) {
      body.destroy();
      // A failure's status says more than that its body was unreadable.
      if (status >= 300 && error instanceof PayloadError) return { status, headers, body: Buffer.alloc(0) };
      throw failure(error, request.signal);
    }
  }

  /** Sends a request and returns once the reply has begun. The caller must read or destroy its body. */
  async open({ method, url, headers, body, signal }: OutboundRequest): Promise<OutboundReply<Readable>> {
    const problem: string | undefined = this.policy.problemWith(url);
    if (problem !== undefined) throw new OutboundError('address refused', `The address ${problem}`);
    try {
      return (await this.axios.request<OutboundReply<Readable>>({ method, url, headers, data: body, signal })).data;
    } catch (error: unknown) {
      throw failure(error, signal);
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.connections.close();
  }

  /** axios's adapter. Its own would obey `http_proxy` unasked, and costs far more CPU than undici. */
  private async dispatch(config: InternalAxiosRequestConfig): Promise<AxiosResponse<OutboundReply<Readable>>> {
    const url: URL = new URL(config.url!);
    const dispatcher: Dispatcher = await this.connections.to(url);
    const {
      statusCode: status,
      headers,
      body,
    } = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: config.method!.toUpperCase(),
      headers: config.headers.toJSON(true) as Record<string, string>,
      body: config.data as string | undefined,
      signal: config.signal as AbortSignal,
    });
    // Whoever reads the body sees its errors. One that comes while nobody is reading must not end the process.
    body.on('error', () => undefined);
    return { status, statusText: '', headers: {}, config, data: { status, headers, body } };
  }
}

function failure(error: unknown, signal: AbortSignal): unknown {
  if (signal.aborted) return signal.reason;
  if (error instanceof OutboundError) return error;
  if (error instanceof PayloadError) return new OutboundError('unusable reply', `The reply ${error.message}`);
  return new OutboundError(
    'unreachable',
    `The connection failed (${(error as NodeJS.ErrnoException).code ?? 'no code'})`,
  );
}
