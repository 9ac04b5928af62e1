import { MEBIBYTE } from '../../platform/http/payload.js';
import type { OutboundClient } from '../../platform/outbound/outbound-client.js';
import { OutboundError } from '../../platform/outbound/outbound-error.js';
import type { Calls, Forwarded } from '../../workbench/agents/daemons/protocol.js';

/** Calls providers for the server, under this machine's own address policy. No message waits for a full daemon. */
export class Forwarder {
  private running: number = 0;

  constructor(
    private readonly outbound: OutboundClient,
    private readonly limit: number,
  ) {}

  async forward({ url, headers, body }: Calls['evaluate']['request'], signal: AbortSignal): Promise<Forwarded> {
    if (this.running >= this.limit) return { failure: 'full' };
    this.running++;
    try {
      const { status, body: reply } = await this.outbound.send(
        { method: 'POST', url, headers, body, signal },
        MEBIBYTE,
      );
      return { status, body: reply.toString('base64') };
    } catch (error: unknown) {
      return { failure: error instanceof OutboundError ? error.kind : 'unreachable' };
    } finally {
      this.running--;
    }
  }
}
