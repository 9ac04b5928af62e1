import { ApiProperty } from '@nestjs/swagger';
import { DriftFlagDto } from '../../lab/drift/drift.dto.js';

export type StopReason =
  'needs_review' | 'access_revoked' | 'daemon_offline' | 'unsupported' | 'insufficient_credits' | 'missing_credentials';

export const STOP_REASONS: readonly StopReason[] = [
  'needs_review',
  'access_revoked',
  'daemon_offline',
  'unsupported',
  'insufficient_credits',
  'missing_credentials',
];

export class HeldMessagesDto {
  @ApiProperty({ description: 'Empty if a fault came before any binding judged' }) binding!: string;
  @ApiProperty() count!: number;
  @ApiProperty({ description: 'Those of them that wait for a person' }) forPerson!: number;
}

export class AgentBacklogDto {
  @ApiProperty() agent!: string;
  @ApiProperty({ description: 'Of deliveries' }) count!: number;
  @ApiProperty({ description: 'Of the newest that has failed' }) lastError!: string;
}

export class StoppedDaemonDto {
  @ApiProperty() daemon!: string;
  @ApiProperty({ enum: ['daemon_offline', 'unsupported'] }) reason!: 'daemon_offline' | 'unsupported';
  @ApiProperty({ description: 'The cause, and what repairs it' }) message!: string;
}

export class StoppedBindingDto {
  @ApiProperty() binding!: string;
  @ApiProperty({ enum: STOP_REASONS }) reason!: StopReason;
  @ApiProperty({ description: 'The cause, and what repairs it' }) message!: string;
}

export class LowBalanceDto {
  @ApiProperty({ description: 'In dollars' }) available!: number;
  @ApiProperty({ description: 'What was charged today and on the two days before, in UTC' }) recentlySpent!: number;
}

export class DriftedBindingDto {
  @ApiProperty() binding!: string;
  @ApiProperty({ type: [DriftFlagDto] }) flags!: DriftFlagDto[];
}

export class AttentionDto {
  @ApiProperty({ type: [HeldMessagesDto] }) held!: HeldMessagesDto[];
  @ApiProperty({ type: [AgentBacklogDto] }) deadLetters!: AgentBacklogDto[];
  @ApiProperty({
    type: [AgentBacklogDto],
    description: 'Agents that keep failing, with the deliveries that wait for them',
  })
  failingAgents!: AgentBacklogDto[];
  @ApiProperty({ type: [StoppedDaemonDto], description: 'Only those that have agents' }) daemons!: StoppedDaemonDto[];
  @ApiProperty({ type: [StoppedBindingDto], description: 'Those that cannot judge. A pause is not listed' })
  bindings!: StoppedBindingDto[];
  @ApiProperty({ type: LowBalanceDto, nullable: true }) lowBalance!: LowBalanceDto | null;
  @ApiProperty({ type: [DriftedBindingDto], description: 'Among the 20 bindings that judged most recently' })
  drift!: DriftedBindingDto[];
}
