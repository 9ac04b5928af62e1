import { ApiProperty } from '@nestjs/swagger';
import { Text } from '../../../platform/validation/fields.js';
import type { KindOf } from '../../../resources/resource-store.js';
import { StatusDto, UseDto } from '../../../resources/resource.dto.js';
import type { Resource } from '../../../resources/resource.entity.js';

export type DaemonState = 'ready' | 'pending_sync' | 'daemon_offline' | 'unsupported';

export interface DaemonStatus {
  readonly state: DaemonState;
  /** The cause and its remedy, unless it is ready. */
  readonly message?: string;
}

/** What a daemon runs is set on its own machine, so there is nothing else to say here. */
export class DaemonSpecDto {
  @Text({ min: 0, max: 2000, optional: true }) description?: string;
}

export class DaemonStatusDto extends StatusDto implements DaemonStatus {
  @ApiProperty({ enum: ['ready', 'pending_sync', 'daemon_offline', 'unsupported'] }) state!: DaemonState;
  @ApiProperty({ required: false }) message?: string;
  @ApiProperty({ required: false }) connectedAt?: Date;
  @ApiProperty({ type: [UseDto], description: 'Its agents' }) usedBy!: UseDto[];
}

export type Daemon = Resource<DaemonSpecDto>;

export const DAEMONS: KindOf<Daemon> = { name: 'Daemon' };
