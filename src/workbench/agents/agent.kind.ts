import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Extensions } from '../../platform/extensions.js';
import { AddressPolicy } from '../../platform/outbound/address-policy.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Accepted, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourceReferenceEntity } from '../../resources/resource.entity.js';
import { DECISIONS } from '../library/decision.js';
import { AgentSpecDto } from './agent.dto.js';
import { type Agent, AGENT_TOKEN_PREFIX, AGENT_USERS, AGENTS, SIGNING_SECRET } from './agent.js';
import { DaemonLinks } from './daemons/daemon-links.js';
import { type Daemon, DAEMONS } from './daemons/daemon.js';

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
    private readonly database: Database,
    private readonly daemons: DaemonLinks,
    private readonly extensions: Extensions,
  ) {}

  async accept(saving: Saving<Agent>): Promise<Accepted<Agent>> {
    const spec: AgentSpecDto = parseDto(AgentSpecDto, saving.spec.value);
    const problem: string | undefined = spec.webhook && this.addresses.problemWith(spec.webhook.url);
    if (problem !== undefined) throw InvalidInput.at(['webhook', 'url'], problem);

    const references: number[] = [];
    for (const [index, name] of (spec.decisions ?? []).entries()) {
      references.push((await this.store.referenced(DECISIONS, saving, name, ['decisions', index])).id);
    }
    if (spec.daemon === undefined) return { spec, state: {}, references };
    if (spec.webhook !== undefined) throw InvalidInput.at(['daemon'], 'takes the place of webhook, so give only one');
    const { id: daemonId } = await this.store.referenced(DAEMONS, saving, spec.daemon, ['daemon']);
    return { spec, state: { daemonId }, references: [...references, daemonId] };
  }

  async afterSave({ transaction, before }: Saving<Agent>, agent: Agent): Promise<void> {
    for (const user of before === undefined ? this.extensions.of(AGENT_USERS) : []) {
      const fromIds: number[] = await user.usersOfName(transaction, agent);
      await transaction.insert(
        ResourceReferenceEntity,
        fromIds.map((fromId) => ({ fromId, toId: agent.id })),
      );
    }
    const { daemonId } = agent.state;
    const daemon: Daemon | undefined =
      daemonId === undefined ? undefined : await this.store.findById(DAEMONS, daemonId);
    if (daemon !== undefined) this.database.afterCommit(transaction, () => this.daemons.sync(daemon));
  }

  async present(agent: Agent): Promise<Presented> {
    return { status: { usedBy: await this.store.usesOf(agent) } };
  }
}
