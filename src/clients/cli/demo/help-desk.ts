import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { webhookHeaders } from '../../../platform/outbound/standard-webhooks.js';
import type { CursorPage } from '../../../platform/validation/cursor.js';
import type { DeliveryDto } from '../../../traffic/deliver/delivery.dto.js';
import type { EvaluationDto } from '../../../workbench/evaluations/history/evaluation.dto.js';
import { type ApiClient, namespacePath } from '../api-client.js';
import { CommandError, EXIT } from '../exit.js';
import { AGENTS, CHANNEL, HELP_DESK, OUTAGE, STARTER, TEAM } from './scenario.js';

const BASE: string = namespacePath(TEAM);
const PATIENCE_MS: number = 20_000;

export interface Routed {
  readonly text: string;
  /** The agents whose webhooks accepted it. */
  readonly deliveredTo: readonly string[];
  readonly evaluation: EvaluationDto;
}

/** A support team, set up and used through the routes that any other client has. */
export class HelpDesk {
  private constructor(
    private readonly api: ApiClient,
    private readonly hookUrl: string,
    private readonly secret: string,
  ) {}

  static async open(api: ApiClient, agentsUrl: string): Promise<HelpDesk> {
    const create = (plural: string, name: string, spec: object): Promise<{ status: { webhookUrl: string } }> =>
      api.post(`${BASE}/${plural}`, { metadata: { name }, spec });
    const secret: string = `whsec_${randomBytes(32).toString('base64')}`;

    await api.post('/api/groups', { name: TEAM, display_name: 'Support' });
    await api.post(`${BASE}/starters/${STARTER}`);
    await create('decisions', 'outage', OUTAGE);
    for (const [name, description] of Object.entries(AGENTS)) {
      await create('agents', name, { description, webhook: { url: `${agentsUrl}/${name}` } });
    }
    const { status } = await create('connectors', 'chat', { platform: 'generic', secret });
    await create('bindings', 'help-desk', HELP_DESK);
    // The embedded model learns a question when it is first asked, which no message should have to wait for.
    for (const decision of [STARTER, 'outage']) await api.post(`${BASE}/decisions/${decision}/try`, {});
    return new HelpDesk(api, status.webhookUrl, secret);
  }

  async send(text: string): Promise<Routed> {
    const id: string = randomUUID();
    const body: string = JSON.stringify({ id, channel: CHANNEL, sender: { id: 'customer' }, text });
    const receipt: Response = await fetch(this.hookUrl, {
      method: 'POST',
      headers: webhookHeaders(this.secret, id, body),
      body,
    });
    const { eventId, detail } = (await receipt.json()) as { eventId: number; detail?: string };
    if (!receipt.ok) throw new CommandError(EXIT.failed, `The message was refused: ${detail}`);

    for (const giveUpAt: number = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; await sleep(20)) {
      const [evaluation] = await this.list<EvaluationDto>('evaluations', eventId);
      const deliveries: DeliveryDto[] = await this.list('deliveries', eventId);
      if (evaluation !== undefined && deliveries.every(({ status }) => status === 'delivered')) {
        return { text, deliveredTo: deliveries.map(({ agent }) => agent), evaluation };
      }
    }
    throw new CommandError(EXIT.failed, `The message was not delivered within ${PATIENCE_MS / 1000} seconds`);
  }

  private async list<Item>(what: string, eventId: number): Promise<Item[]> {
    return (await this.api.get<CursorPage<Item>>(`${BASE}/${what}?event=${eventId}`)).items;
  }
}
