import type { Readable } from 'node:stream';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Axios, type AxiosResponse, type InternalAxiosRequestConfig } from 'axios';
import type { Dispatcher } from 'undici';
import { decodePayload, PayloadError, tooLarge } from '../http/payload.js';
import { inStep } from '../in-step.js';
import { Settings } from '../settings/settings.js';
import { AddressPolicy } from './address-policy.js';
import { Connections } from './connections.js';
import { OutboundError } from './outbound-error.js';
import { asBytes, asStream, type OutboundReply, type Receiver } from './receivers.js';

export interface OutboundRequest {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Serialised by the caller: axios drops keys such as `constructor` from an object. */
  readonly body?: string;
  /** The whole deadline, the reply's body included. When it fires, the call rejects with its reason. */
  readonly signal: AbortSignal;
}

export type { OutboundReply };

/** The one way out. It makes one attempt, follows no redirect, and leaves every status to its caller. */
@Injectable()
export class OutboundClient implements OnApplicationShutdown {
  private readonly connections: Connections;
  private readonly axios: Axios = new Axios({});

  constructor(
    private readonly policy: AddressPolicy,
    settings: Settings,
  ) {
    this.connections = new Connections(policy, settings);
  }

  /** Sends a request and reads the reply, which may hold `maxBytes` after decompression. */
  async send(request: OutboundRequest, maxBytes: number): Promise<OutboundReply> {
    const { status, headers, body } = await this.call(request, asBytes(maxBytes));
    try {
      if (body === undefined) throw tooLarge(maxBytes);
      return { status, headers, body: await decodePayload(body, headers, maxBytes) };
    } catch (error: unknown) {
      // A failure's status says more than that its body was unreadable.
      if (status >= 300) return { status, headers, body: Buffer.alloc(0) };
      throw failure(error, request.signal);
    }
  }

  /** Sends a request and returns once the reply has begun. The caller must read or destroy its body. */
  open(request: OutboundRequest): Promise<OutboundReply<Readable>> {
    return this.call(request, asStream);
  }

  onApplicationShutdown(): Promise<void> {
    return this.connections.close();
  }

  private async call<Body>(
    { method, url, headers, body, signal }: OutboundRequest,
    receive: Receiver<Body>,
  ): Promise<OutboundReply<Body>> {
    signal.throwIfAborted();
    const target: URL | string = this.policy.admit(url);
    if (typeof target === 'string') throw new OutboundError('address refused', `The address ${target}`);

    // The adapters of axios would obey `http_proxy` unasked, and cost far more CPU than undici. The headers, which
    // hold keys, go straight to this one: axios would copy them three times, and attach them to its errors.
    const adapter = async (config: InternalAxiosRequestConfig): Promise<AxiosResponse<OutboundReply<Body>>> => {
      const options: Dispatcher.DispatchOptions = {
        origin: target.origin,
        path: target.pathname + target.search,
        method,
        headers,
        body: config.data as string | undefined,
      };
      const data: OutboundReply<Body> = await receive(await this.connections.to(target), options, signal);
      await inStep();
      return { status: data.status, statusText: '', headers: {}, config, data };
    };
    try {
      return (await this.axios.request<OutboundReply<Body>>({ method, url, data: body, adapter })).data;
    } catch (error: unknown) {
      throw failure(error, signal);
    }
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
