import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { InvalidInput } from '../platform/errors/invalid-input.js';
import { AddressPolicy } from '../platform/outbound/address-policy.js';
import { parseDto } from '../platform/validation/parse-dto.js';
import type { Accepted, Presented, ResourceKind, Saving } from '../resources/resource-kind.js';
import { ResourceStore } from '../resources/resource-store.js';
import { DECISIONS } from '../saved-decisions/decision.js';
import { AgentSpecDto } from './agent.dto.js';
import { type Agent, AGENT_TOKEN_PREFIX, AGENTS, SIGNING_SECRET } from './agent.js';

@Injectable()
export class AgentKind implements ResourceKind<Agent> {
  readonly name: string = AGENTS.name;
  readonly tokenPrefix: string = AGENT_TOKEN_PREFIX;
  readonly generatedSecrets: Readonly<Record<string, () => string>> = {
    [SIGNING_SECRET]: () => `whsec_${randomBytes(32).toString('base64')}`,
  };

  constructor(
    private readonly store: ResourceStore,
    private readonly addresses: AddressPolicy,
  ) {}

  async accept(saving: Saving<Agent>): Promise<Accepted<Agent>> {
    const spec: AgentSpecDto = parseDto(AgentSpecDto, saving.spec.value);
    const problem: string | undefined = spec.webhook && this.addresses.problemWith(spec.webhook.url);
    if (problem !== undefined) throw InvalidInput.at(['webhook', 'url'], problem);

    const references: number[] = [];
    for (const [index, name] of (spec.decisions ?? []).entries()) {
      references.push((await this.store.referenced(DECISIONS, saving, name, ['decisions', index])).id);
    }
    return { spec, state: {}, references };
  }

  async present(agent: Agent): Promise<Presented> {
    return { status: { usedBy: await this.store.usesOf(agent) } };
  }
}
