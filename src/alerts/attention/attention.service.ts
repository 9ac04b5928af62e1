import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { MoreThanOrEqual } from 'typeorm';
import { BalancesService } from '../../gateway/billing/balances.service.js';
import { toDollars } from '../../gateway/billing/price.js';
import { UsageTotalEntity } from '../../gateway/billing/usage-total.entity.js';
import type { DriftFlagDto } from '../../lab/drift/drift.dto.js';
import { DriftService } from '../../lab/drift/drift.service.js';
import { Database } from '../../platform/database/database.js';
import { type Found, ResourcesService, type Scope } from '../../resources/resources.service.js';
import { DAEMONS, type DaemonStatus } from '../../workbench/agents/daemons/daemon.js';
import { DaemonKind } from '../../workbench/agents/daemons/daemon.kind.js';
import { BindingStatuses, type BindingStatusView } from '../../workbench/bindings/binding-statuses.js';
import { type Binding, BINDINGS } from '../../workbench/bindings/binding.js';
import { EvaluationEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import {
  type AttentionDto,
  type DriftedBindingDto,
  type LowBalanceDto,
  STOP_REASONS,
  type StoppedBindingDto,
  type StoppedDaemonDto,
  type StopReason,
} from './attention.dto.js';
import { WaitingWork } from './waiting-work.js';

const DAY_MS: number = 24 * 60 * 60_000;

/** A balance is low when it would not pay for these days again, today among them. */
const SPENDING_DAYS: number = 3;

/** Each costs a read of its latest answers. */
const MAX_WATCHED_BINDINGS: number = 20;

/** Works out afresh, at each read, what in a namespace needs a person. */
@Injectable()
export class AttentionService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly waiting: WaitingWork,
    private readonly statuses: BindingStatuses,
    private readonly daemons: DaemonKind,
    private readonly balances: BalancesService,
    private readonly drift: DriftService,
  ) {}

  async of(scope: Scope): Promise<AttentionDto> {
    const { id: namespaceId } = (await this.resources.member(scope, 'read')).namespace;
    const bindings: Found<Binding>[] = await this.resources.list(BINDINGS, scope);
    const stopped: StoppedBindingDto[] = await this.stoppedAmong(bindings.map(({ resource }) => resource));
    const isUnpaid: boolean = stopped.some(({ reason }) => reason === 'insufficient_credits');
    return {
      held: await this.waiting.held(namespaceId),
      deadLetters: await this.waiting.deadLetters(namespaceId),
      failingAgents: await this.waiting.failingAgents(namespaceId),
      daemons: await this.stoppedDaemons(scope),
      bindings: stopped,
      lowBalance: await this.lowBalance(namespaceId, isUnpaid),
      drift: await this.driftedAmong(await this.latestToJudge(bindings)),
    };
  }

  private async stoppedAmong(bindings: readonly Binding[]): Promise<StoppedBindingDto[]> {
    const statuses: BindingStatusView[] = await this.statuses.of(bindings);
    return statuses.flatMap(({ state, providerState, problems }, index) => {
      const reason: StopReason | undefined = STOP_REASONS.find((each) => each === (providerState ?? state));
      return reason === undefined ? [] : { binding: bindings[index]!.name, reason, message: problems[0]! };
    });
  }

  private async stoppedDaemons(scope: Scope): Promise<StoppedDaemonDto[]> {
    const stopped: StoppedDaemonDto[] = [];
    for (const { resource: daemon } of await this.resources.list(DAEMONS, scope)) {
      const { state, message, usedBy } = (await this.daemons.present(daemon)).status as DaemonStatus & {
        usedBy: unknown[];
      };
      if (usedBy.length > 0 && (state === 'daemon_offline' || state === 'unsupported'))
        stopped.push({ daemon: daemon.name, reason: state, message: message! });
      await setImmediate();
    }
    return stopped;
  }

  private async lowBalance(namespaceId: number, isUnpaid: boolean): Promise<LowBalanceDto | null> {
    const firstDay: string = new Date(Date.now() - (SPENDING_DAYS - 1) * DAY_MS).toISOString().slice(0, 10);
    const spentNanos: number =
      (await this.database.read.sum(UsageTotalEntity, 'chargedNanos', {
        namespaceId,
        day: MoreThanOrEqual(firstDay),
      })) ?? 0;
    const { availableNanos } = await this.balances.of(namespaceId);
    if (!isUnpaid && availableNanos >= spentNanos) return null;
    return { available: toDollars(availableNanos), recentlySpent: toDollars(spentNanos) };
  }

  private async latestToJudge(bindings: readonly Found<Binding>[]): Promise<Found<Binding>[]> {
    const lastIds: Map<Found<Binding>, number> = new Map();
    for (const found of bindings.filter(({ resource }) => resource.spec.decision !== undefined)) {
      const { namespaceId, name: binding } = found.resource;
      lastIds.set(found, (await this.database.read.maximum(EvaluationEntity, 'id', { namespaceId, binding })) ?? 0);
      await setImmediate();
    }
    return [...lastIds.keys()]
      .sort((one, other) => lastIds.get(other)! - lastIds.get(one)!)
      .slice(0, MAX_WATCHED_BINDINGS);
  }

  private async driftedAmong(bindings: readonly Found<Binding>[]): Promise<DriftedBindingDto[]> {
    const drifted: DriftedBindingDto[] = [];
    for (const found of bindings) {
      const { binding, steps } = await this.drift.of(found);
      const flags: DriftFlagDto[] = steps.flatMap((step) => step.flags);
      if (flags.length > 0) drifted.push({ binding, flags });
      await setImmediate();
    }
    return drifted;
  }
}
