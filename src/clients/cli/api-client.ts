import { type JsonObject, JsonText, objectOrEmpty, stringifyJson } from '../../platform/json/json-text.js';
import { type Connection, currentConnection } from './connection.js';
import { CommandError, EXIT, usageError } from './exit.js';

/** The server's own refusal, in its own words. */
export class Refused extends CommandError {
  constructor(
    readonly status: number,
    readonly body: JsonObject,
  ) {
    const { detail, error } = body;
    const said: unknown = detail ?? objectOrEmpty(error).message;
    super(EXIT.failed, typeof said === 'string' ? said : `The server answered ${status}`);
  }
}

export const namespacePath = (namespace: string): string => `/api/v1/namespaces/${encodeURIComponent(namespace)}`;

/** Calls a Verdict server as the current user. */
export class ApiClient {
  constructor(
    readonly connection: Connection = currentConnection(),
    private readonly headers: Readonly<Record<string, string>> = {},
  ) {}

  async get<Reply>(path: string): Promise<Reply> {
    return (await this.send('GET', path)).value as Reply;
  }

  async post<Reply>(path: string, body?: unknown): Promise<Reply> {
    return (await this.send('POST', path, body)).value as Reply;
  }

  /** Undefined where the server answers 404. */
  find(path: string): Promise<JsonText | undefined> {
    return this.send('GET', path).catch((error: unknown) => {
      if (error instanceof Refused && error.status === 404) return undefined;
      throw error;
    });
  }

  /** A file that the server makes, as text. */
  async download(path: string): Promise<string> {
    const { status, text } = await this.exchange('GET', path, undefined);
    return status === 200 ? text : this.replyOf(status, text).text;
  }

  /** A `Buffer` is sent as it is, and any other body as JSON. */
  async send(method: string, path: string, body?: unknown): Promise<JsonText> {
    const { status, text } = await this.exchange(method, path, body);
    return this.replyOf(status, text);
  }

  private replyOf(status: number, text: string): JsonText {
    const reply: JsonText = this.parse(status, text);
    if (status === 401) {
      const cause: string = this.connection.token ? 'The token was not accepted by' : 'You are not logged in to';
      throw new CommandError(
        EXIT.notLoggedIn,
        `${cause} ${this.connection.url}. Run verdict login, or set VERDICT_TOKEN`,
      );
    }
    if (status >= 300) throw new Refused(status, objectOrEmpty(reply.value));
    return reply;
  }

  private async exchange(method: string, path: string, body: unknown): Promise<{ status: number; text: string }> {
    const { url, token } = this.connection;
    // The error that fetch gives for a bad header would quote it.
    if (token !== undefined && !/^[!-~]+$/.test(token))
      throw usageError('VERDICT_TOKEN must be one word of ASCII text');
    const isRaw: boolean = Buffer.isBuffer(body);
    try {
      const response: Response = await fetch(url + path, {
        method,
        redirect: 'manual',
        headers: {
          ...this.headers,
          ...(token !== undefined && { authorization: `Bearer ${token}` }),
          ...(body !== undefined && { 'content-type': isRaw ? 'application/octet-stream' : 'application/json' }),
        },
        body: isRaw || body === undefined ? (body as Buffer | undefined) : stringifyJson(body),
      });
      return { status: response.status, text: Buffer.from(await response.arrayBuffer()).toString() };
    } catch (error: unknown) {
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const remedy: string = 'Start it with verdict serve, or set VERDICT_URL';
      throw new CommandError(EXIT.unreachable, `No server answers at ${url} (${code ?? message}). ${remedy}`);
    }
  }

  private parse(status: number, text: string): JsonText {
    try {
      return JsonText.parse(status === 204 ? 'null' : text);
    } catch {
      throw new CommandError(EXIT.unreachable, `${this.connection.url} answered ${status}, and not as Verdict does`);
    }
  }
}
