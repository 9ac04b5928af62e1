import { Injectable } from '@nestjs/common';
import { parseDto } from '../../../platform/validation/parse-dto.js';
import type { Accepted, Presented, ResourceKind, Saving } from '../../../resources/resource-kind.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import type { UseDto } from '../../../resources/resource.dto.js';
import { DaemonLinks } from './daemon-links.js';
import { type Daemon, DAEMONS, DaemonSpecDto } from './daemon.js';
import { type Presence, statusOf } from './presence.js';
import { DAEMON_TOKEN_PREFIX } from './protocol.js';

@Injectable()
export class DaemonKind implements ResourceKind<Daemon> {
  readonly name: string = DAEMONS.name;
  /** Its token gets the team's provider key. */
  readonly isOwnersOnly: boolean = true;
  readonly isKeptWhileUsed: boolean = true;
  readonly tokenPrefix: string = DAEMON_TOKEN_PREFIX;

  constructor(
    private readonly store: ResourceStore,
    private readonly links: DaemonLinks,
  ) {}

  async accept({ spec }: Saving<Daemon>): Promise<Accepted<Daemon>> {
    return { spec: parseDto(DaemonSpecDto, spec.value), state: {} };
  }

  async present(daemon: Daemon): Promise<Presented> {
    const usedBy: UseDto[] = await this.store.usesOf(daemon);
    const agents: string[] = usedBy.map(({ name }) => name);
    const presence: Presence | undefined = await this.links.presenceOf(daemon);
    return { status: { ...statusOf(daemon, presence, agents), connectedAt: presence?.connectedAt, usedBy } };
  }
}
