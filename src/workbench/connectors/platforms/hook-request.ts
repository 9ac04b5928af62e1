import type { IncomingMessage } from 'node:http';
import { mediaType, parseJsonBody } from '../../../platform/http/request-body.js';
import { Payload } from './payload.js';

/** A request to a connector's address, as it was sent. */
export class HookRequest {
  private parsed: Payload | undefined;

  constructor(
    private readonly incoming: IncomingMessage,
    readonly body: Buffer,
  ) {}

  header(name: string): string | undefined {
    return this.incoming.headers[name.toLowerCase()]?.toString();
  }

  /** The body, or its `payload` field where a code host is set to send a form. */
  get json(): Buffer {
    const isForm: boolean = mediaType(this.incoming) === 'application/x-www-form-urlencoded';
    const field: string | null = isForm ? new URLSearchParams(this.body.toString()).get('payload') : null;
    return field === null ? this.body : Buffer.from(field);
  }

  get payload(): Payload {
    // Decoding first turns a character that was cut between its bytes into U+FFFD.
    return (this.parsed ??= new Payload(parseJsonBody(Buffer.from(this.json.toString())).value));
  }
}
