import { Injectable } from '@nestjs/common';
import { type Attempt, attemptOverHttp, meansAway, requestedWait } from '../../platform/outbound/attempt.js';
import { OutboundClient, type OutboundReply } from '../../platform/outbound/outbound-client.js';
import { webhookHeaders } from '../../platform/outbound/standard-webhooks.js';
import { generatedSecret, ResourceStore } from '../../resources/resource-store.js';
import { type Agent, SIGNING_SECRET } from '../../workbench/agents/agent.js';

@Injectable()
export class WebhookSender {
  constructor(
    private readonly outbound: OutboundClient,
    private readonly store: ResourceStore,
  ) {}

  send(agent: Agent, id: string, payload: string, shutdown: AbortSignal): Promise<Attempt> {
    return attemptOverHttp<Attempt>(shutdown, async (signal) => {
      const { status, headers } = await this.post(agent, id, payload, signal);
      if (status >= 200 && status < 300) return { result: 'accepted' };
      const cause: string = `The webhook answered ${status}`;
      if (status === 410) return { result: 'refused for good', cause };
      return {
        result: meansAway(status) ? 'away' : 'failed',
        cause,
        retryAfterMs: requestedWait(headers['retry-after']),
      };
    });
  }

  /** Only the status counts, so an agent that goes on writing its answer holds nothing up. */
  private async post(agent: Agent, id: string, payload: string, signal: AbortSignal): Promise<OutboundReply<unknown>> {
    const headers: Record<string, string> = webhookHeaders(
      this.store.secret(agent, generatedSecret(SIGNING_SECRET))!,
      id,
      payload,
    );
    const reply: Awaited<ReturnType<OutboundClient['open']>> = await this.outbound.open({
      method: 'POST',
      url: agent.spec.webhook!.url,
      headers,
      body: payload,
      signal,
    });
    // Reading it to the end lets the connection be used again.
    const giveUp: NodeJS.Timeout = setTimeout(() => reply.body.destroy(), 1000).unref();
    reply.body.once('close', () => clearTimeout(giveUp)).resume();
    return reply;
  }
}
