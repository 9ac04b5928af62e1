import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { bearerToken } from '../../identity/auth/opaque-token.js';
import { ApiError } from '../../platform/errors/api-error.js';
import { readJsonBody } from '../../platform/http/request-body.js';
import { stringifyJson } from '../../platform/json/json-text.js';
import { type BackendCall, BackendClient, type BackendSource } from './backend-client.js';
import { checkedCatalog, checkedReply, checkedRequest, LOCAL_MARKER, PROTOCOL_VERSION } from './protocol.js';
import { type Registration, RouteTable } from './route-table.js';
import { routerError } from './router-error.js';

/** Above the server's own 30 seconds, so that its account of a slow provider arrives first. */
const DEFAULT_TIMEOUT_MS: number = 35_000;
const ROUTE_PATH: RegExp = /^\/v1\/decision-router\/([^/?]+)(\/[^?]*)/;

export interface RouterOptions {
  /** Asked on every request, so that a new login or a logout holds at once. */
  readonly backend: BackendSource;
  readonly timeoutMs?: number;
  readonly onRegister?: (registration: Registration) => void;
}

export interface Route {
  readonly token: string;
  readonly baseUrl: string;
  readonly protocolVersion: typeof PROTOCOL_VERSION;
}

/** A loopback server that lets apps ask decision models as the user, without ever holding the user's login. */
export class DecisionRouter {
  private readonly server: Server = createServer((request, response) => void this.serve(request, response));
  private readonly routes: RouteTable;
  private readonly backend: BackendClient;

  private constructor({ backend, timeoutMs = DEFAULT_TIMEOUT_MS, onRegister }: RouterOptions) {
    this.routes = new RouteTable(onRegister);
    this.backend = new BackendClient(backend, timeoutMs);
  }

  static async start(options: RouterOptions): Promise<DecisionRouter> {
    const router: DecisionRouter = new DecisionRouter(options);
    await once(router.server.listen(0, '127.0.0.1'), 'listening');
    return router;
  }

  /** One scope has one route. It lives until it has been released as often as registered, or for 24 hours. */
  register(scope: string): Route {
    if (!this.server.listening) throw new Error('The decision router is closed');
    const { port } = this.server.address() as AddressInfo;
    const token: string = this.routes.register(scope);
    return {
      token,
      baseUrl: `http://127.0.0.1:${port}/v1/decision-router/${token}`,
      protocolVersion: PROTOCOL_VERSION,
    };
  }

  release(token: string): void {
    this.routes.release(token);
  }

  /** Ends every route, and every call under way. */
  async close(): Promise<void> {
    const closed: Promise<unknown> = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await Promise.all([closed, this.backend.close()]);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const requestId: string = randomUUID();
    const traceparent: string | undefined = /^[\da-f-]{55}$/.exec(String(request.headers.traceparent))?.[0];
    const hangup: AbortController = new AbortController();
    response.once('close', () => hangup.abort());
    try {
      send(response, 200, await this.answer(request, { requestId, signal: hangup.signal, traceparent }));
    } catch (thrown: unknown) {
      const { status, code, message, retryable, retryAfterSeconds } =
        thrown instanceof ApiError ? thrown : routerError('internal_error');
      if (retryAfterSeconds !== undefined) response.setHeader('retry-after', retryAfterSeconds);
      send(response, status, { error: { code, message, retryable, requestId } });
    }
  }

  private async answer(request: IncomingMessage, call: BackendCall): Promise<object> {
    if (bearerToken(request.headers.authorization) !== LOCAL_MARKER) throw routerError('invalid_local_authorization');
    const [, token = '', path] = ROUTE_PATH.exec(request.url!) ?? [];
    if (!this.routes.isLive(token)) throw routerError('route_not_found');

    switch (`${request.method} ${path}`) {
      case 'GET /status':
        return checkedCatalog(await this.backend.call(call));
      case 'POST /v1/decisions': {
        const body: string = stringifyJson(checkedRequest(await readJsonBody(request)));
        // A body can be slow to arrive, and a released route must start no call.
        if (!this.routes.isLive(token)) throw routerError('route_not_found');
        return checkedReply(await this.backend.call({ ...call, body }));
      }
      default:
        throw new ApiError(404, 'route_not_found', 'A route serves GET /status and POST /v1/decisions');
    }
  }
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' });
  response.end(stringifyJson(body));
}
