import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Axios, AxiosHeaders, type AxiosRequestConfig, type AxiosResponse } from 'axios';
import { endOfTurn } from '../end-of-turn.js';
import { PayloadError } from '../http/payload.js';
import { PACKAGE } from '../package-info.js';
import { Settings } from '../settings/settings.js';
import { AddressPolicy } from './address-policy.js';
import { Connections } from './connections.js';
import { OutboundError } from './outbound-error.js';
import { undiciAdapter } from './undici-adapter.js';

const USER_AGENT: string = `verdict/${PACKAGE.version}`;

export interface OutboundRequest {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Serialised by the caller: axios drops keys such as `constructor` from an object. */
  readonly body?: string;
  /** The whole deadline, the reply's body included. When it fires, the call rejects with its reason. */
  readonly signal: AbortSignal;
  /** Called as the request is written. If the call fails before that, the other side has seen nothing of it. */
  readonly onSent?: () => void;
}

export interface OutboundReply<Body = Buffer> {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Body;
}

/** Every outgoing call goes through this. It makes one attempt, follows no redirect, and leaves every status to its caller. */
@Injectable()
export class OutboundClient implements OnApplicationShutdown {
  private readonly connections: Connections;
  private readonly axios: Axios;

  constructor(policy: AddressPolicy, settings: Settings) {
    this.connections = new Connections(policy, settings);
    this.axios = new Axios({ adapter: undiciAdapter(this.connections) });
  }

  /** Sends a request and reads the reply, which may hold `maxBytes` after decompression. */
  send(request: OutboundRequest, maxBytes: number): Promise<OutboundReply> {
    return this.call(request, { responseType: 'arraybuffer', maxContentLength: maxBytes });
  }

  /** Sends a request and returns once the reply has begun. The caller must read or destroy its body. */
  open(request: OutboundRequest): Promise<OutboundReply<Readable>> {
    return this.call(request, { responseType: 'stream' });
  }

  onApplicationShutdown(): Promise<void> {
    return this.connections.close();
  }

  private async call<Body>(
    { method, url, headers, body, signal, onSent }: OutboundRequest,
    { responseType, maxContentLength }: AxiosRequestConfig,
  ): Promise<OutboundReply<Body>> {
    try {
      const response: AxiosResponse<Body> = await this.axios.request({
        method,
        url,
        headers: headersToSend(headers),
        data: body,
        signal,
        responseType,
        maxContentLength,
        onUploadProgress: onSent,
      });
      await endOfTurn();
      return { status: response.status, headers: { ...response.headers } as IncomingHttpHeaders, body: response.data };
    } catch (error: unknown) {
      throw failure(error, signal);
    }
  }
}

function headersToSend(given: Readonly<Record<string, string>>): Record<string, string> {
  const headers: Record<string, string> = { 'user-agent': USER_AGENT };
  for (const [name, value] of Object.entries(given)) {
    // axios keeps headers as properties, where one named `get` or `set` would replace a method.
    headers[name in AxiosHeaders.prototype ? name.toUpperCase() : name] = value;
  }
  return headers;
}

/** No error of axios goes further than this, since it holds the request's headers and so the key. */
function failure(error: unknown, signal: AbortSignal): unknown {
  if (signal.aborted) return signal.reason;
  if (error instanceof OutboundError) return error;
  if (error instanceof PayloadError) return new OutboundError('unusable reply', `The reply ${error.message}`);
  return new OutboundError(
    'unreachable',
    `The connection failed (${(error as NodeJS.ErrnoException).code ?? 'no code'})`,
  );
}
