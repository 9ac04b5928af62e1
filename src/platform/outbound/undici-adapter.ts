import type { IncomingHttpHeaders } from 'node:http';
import type { AxiosAdapter, AxiosResponse, InternalAxiosRequestConfig } from 'axios';
import type { Dispatcher } from 'undici';
import { decodePayload, tooLarge } from '../http/payload.js';
import type { Connections } from './connections.js';

type TextRequestConfig = InternalAxiosRequestConfig<string | undefined>;

interface Received<Body> {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Body;
}

/**
 * An axios adapter on undici. Those of axios would obey `http_proxy` unasked, and cost far more CPU. It reads `url`,
 * `method`, `headers`, `data`, `signal`, `responseType`, `maxContentLength` and `onUploadProgress`, follows no redirect,
 * and resolves on every status.
 */
export function undiciAdapter(connections: Connections): AxiosAdapter {
  return async (config: TextRequestConfig): Promise<AxiosResponse> => {
    const { url, dispatcher } = await connections.to(config.url!);
    const request: Dispatcher.DispatchOptions = {
      origin: url.origin,
      path: url.pathname + url.search,
      method: config.method!.toUpperCase(),
      headers: config.headers.toJSON(true),
      body: config.data,
    };
    const receive: typeof asBytes | typeof asStream = config.responseType === 'stream' ? asStream : asBytes;
    const { status, headers, body } = await receive(dispatcher, request, config);
    return { status, statusText: '', headers: headers as AxiosResponse['headers'], config, data: body };
  };
}

async function asStream(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  config: TextRequestConfig,
): Promise<Received<Dispatcher.ResponseData['body']>> {
  const reporting: Dispatcher = config.onUploadProgress ? dispatcher.compose(reportingUpload(config)) : dispatcher;
  const { statusCode: status, headers, body } = await reporting.request({ ...request, signal: signalOf(config) });
  // Whoever reads the body sees its errors. One that comes while nobody is reading must not end the process.
  body.on('error', () => undefined);
  return { status, headers, body };
}

function reportingUpload(config: TextRequestConfig): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (request, handler) =>
    dispatch(request, {
      onRequestStart(...start): void {
        handler.onRequestStart?.(...start);
        if (!signalOf(config).aborted) reportUpload(config);
      },
      onResponseStart: handler.onResponseStart?.bind(handler),
      onResponseData: handler.onResponseData?.bind(handler),
      onResponseEnd: handler.onResponseEnd?.bind(handler),
      onResponseError: handler.onResponseError?.bind(handler),
    });
}

/** The body decompressed. The limit holds before and after that. */
async function asBytes(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  config: TextRequestConfig,
): Promise<Received<Buffer>> {
  const limit: number = config.maxContentLength!;
  const { status, headers, body } = await collect(dispatcher, request, config);
  try {
    if (body === undefined) throw tooLarge(limit);
    return { status, headers, body: await decodePayload(body, headers, limit) };
  } catch (error: unknown) {
    // A failure's status says more than that its body was unreadable.
    if (status >= 300) return { status, headers, body: Buffer.alloc(0) };
    throw error;
  }
}

/** The bytes as they came, or no body if there are too many. A stream would cost more than a small reply's own work. */
function collect(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  config: TextRequestConfig,
): Promise<Received<Buffer | undefined>> {
  const signal: AbortSignal = signalOf(config);
  const limit: number = config.maxContentLength!;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size: number = 0;
    let status: number;
    let headers: IncomingHttpHeaders;
    let call: Dispatcher.DispatchController | undefined;
    const abort = (): void => {
      reject(signal.reason as Error);
      call?.abort(signal.reason as Error);
    };
    const refuse = (): void => {
      resolve({ status, headers, body: undefined });
      call!.abort(new RangeError('The reply is too large'));
    };
    signal.throwIfAborted();
    signal.addEventListener('abort', abort);
    dispatcher.dispatch(request, {
      onRequestStart(controller): void {
        call = controller;
        if (signal.aborted) abort();
        else reportUpload(config);
      },
      onResponseStart(_controller, ...head): void {
        [status, headers] = head;
        if (Number(headers['content-length']) > limit) refuse();
      },
      onResponseData(_controller, chunk): void {
        if ((size += chunk.length) > limit) refuse();
        else chunks.push(chunk);
      },
      onResponseEnd(): void {
        signal.removeEventListener('abort', abort);
        resolve({ status, headers, body: Buffer.concat(chunks, size) });
      },
      onResponseError(_controller, error): void {
        signal.removeEventListener('abort', abort);
        reject(error);
      },
    });
  });
}

/** Once, when there is a connection and the request is written to it. */
function reportUpload({ data = '', onUploadProgress }: TextRequestConfig): void {
  const bytes: number = Buffer.byteLength(data);
  onUploadProgress?.({ loaded: bytes, total: bytes, bytes, lengthComputable: true, upload: true });
}

function signalOf({ signal }: TextRequestConfig): AbortSignal {
  return signal as AbortSignal;
}
