import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';

export interface OutboundReply<Body = Buffer> {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Body;
}

/** Sends a request, and takes its reply in one of two ways. */
export type Receiver<Body> = (
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  signal: AbortSignal,
) => Promise<OutboundReply<Body>>;

export const asStream: Receiver<Readable> = async (dispatcher, request, signal) => {
  const { statusCode: status, headers, body } = await dispatcher.request({ ...request, signal });
  // Whoever reads the body sees its errors. One that comes while nobody is reading must not end the process.
  body.on('error', () => undefined);
  return { status, headers, body };
};

/** The bytes as they came, or no body if there are too many. A stream would cost more than a small reply's own work. */
export function asBytes(maxBytes: number): Receiver<Buffer | undefined> {
  return (dispatcher, request, signal) =>
    new Promise((resolve, reject) => {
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
      signal.addEventListener('abort', abort);
      dispatcher.dispatch(request, {
        onRequestStart(controller): void {
          call = controller;
          if (signal.aborted) abort();
        },
        onResponseStart(_controller, ...head): void {
          [status, headers] = head;
          if (Number(headers['content-length']) > maxBytes) refuse();
        },
        onResponseData(_controller, chunk): void {
          if ((size += chunk.length) > maxBytes) refuse();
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
