import { Agent, type Dispatcher, request } from 'undici';
import { appHeaderOf, type AppName } from '../../gateway/apps/app-header.js';
import { withDeadline } from '../../platform/deadline.js';
import { MEBIBYTE, readPayload, utf8 } from '../../platform/http/payload.js';
import { JsonText } from '../../platform/json/json-text.js';
import { refusalOfBackend, routerError } from './router-error.js';

/** A Verdict server, and the user's login token or API key for it. */
export interface Backend {
  readonly url: string;
  readonly token?: string;
  /** The App under which the calls are recorded. They are still made as the user. */
  readonly app?: AppName;
}

export type BackendSource = () => Backend | undefined | Promise<Backend | undefined>;

export interface BackendCall {
  /** Without one, the call asks for the catalog. */
  readonly body?: string;
  readonly requestId: string;
  readonly signal: AbortSignal;
  readonly traceparent?: string;
}

/** Calls the server as the user who is logged in right now: once, with no proxy, redirect or cache. */
export class BackendClient {
  private readonly pool: Agent = new Agent();

  constructor(
    private readonly currentBackend: BackendSource,
    private readonly timeoutMs: number,
  ) {}

  call(call: BackendCall): Promise<JsonText> {
    return withDeadline(
      { ms: this.timeoutMs, outer: call.signal, onTimeout: () => routerError('upstream_timeout') },
      async (signal) => this.exchange(await this.destination(), { ...call, signal }),
    );
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async destination(): Promise<Backend> {
    try {
      const { url = '', token = '', app } = (await this.currentBackend()) ?? {};
      const endpoint: string | undefined = endpointOf(url);
      if (endpoint !== undefined && /^[!-~]+$/.test(token)) return { url: endpoint, token, app };
    } catch {
      // A login that cannot be read counts as none, and the app is not told why.
    }
    throw routerError('credential_unavailable');
  }

  private async exchange(
    { url, token, app }: Backend,
    { body, requestId, signal, traceparent }: BackendCall,
  ): Promise<JsonText> {
    const reply: Dispatcher.ResponseData = await request(url, {
      dispatcher: this.pool,
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json',
        'x-request-id': requestId,
        traceparent,
        ...appHeaderOf(app),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body,
      signal,
    }).catch(() => {
      throw routerError('upstream_rejected');
    });
    const json: JsonText | undefined = await readJson(reply);
    if (reply.statusCode >= 300) throw refusalOfBackend(reply.statusCode, json?.value, reply.headers['retry-after']);
    if (json === undefined) throw routerError('upstream_invalid_response');
    return json;
  }
}

function endpointOf(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { protocol, username, password, origin, pathname } = new URL(address);
  if (!['http:', 'https:'].includes(protocol) || username || password) return undefined;
  return `${origin}${pathname.replace(/\/+$/, '').replace(/\/api$/, '')}/api/models/decisions`;
}

/** Undefined if the body is too large, cut short or not JSON. */
async function readJson({ body, headers }: Dispatcher.ResponseData): Promise<JsonText | undefined> {
  // Destroying an unread body raises an error on it, which must not end the process.
  body.on('error', () => undefined);
  try {
    return JsonText.parse(utf8.decode(await readPayload(body, headers, MEBIBYTE)));
  } catch {
    body.destroy();
    return undefined;
  }
}
