import { MEBIBYTE } from '../../platform/http/payload.js';
import type { OutboundClient } from '../../platform/outbound/outbound-client.js';
import { OutboundError } from '../../platform/outbound/outbound-error.js';
import type { Calls, Forwarded } from '../../workbench/agents/daemons/protocol.js';

/** Calls providers for the server, under this machine's own address policy. The server sends no more than it has room for. */
export class Forwarder {
  private readonly running: Set<AbortSignal> = new Set();

  constructor(
    private readonly outbound: OutboundClient,
    readonly limit: number,
  ) {}

  async forward({ url, headers, body }: Calls['evaluate']['request'], signal: AbortSignal): Promise<Forwarded> {
    // The server may cancel one call and send the next before the first has wound down.
    if ([...this.running].filter(({ aborted }) => !aborted).length >= this.limit) return { failure: 'full' };
    this.running.add(signal);
    try {
      const {
        status,
        headers: replied,
        body: reply,
      } = await this.outbound.send({ method: 'POST', url, headers, body, signal }, MEBIBYTE);
      return { status, retryAfter: replied['retry-after'], body: reply.toString('base64') };
    } catch (error: unknown) {
      return { failure: error instanceof OutboundError ? error.kind : 'unreachable' };
    } finally {
      this.running.delete(signal);
    }
  }
}
