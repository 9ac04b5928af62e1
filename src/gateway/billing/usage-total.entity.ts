import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One user's calls to one model on one UTC day. It holds none of their text. */
@Entity('usage_totals')
export class UsageTotalEntity {
  /** On whose behalf the calls were made: the caller's own namespace, or a team's. */
  @PrimaryColumn('integer') namespaceId!: number;
  @PrimaryColumn('varchar') day!: string;
  @PrimaryColumn('integer') userId!: number;
  @PrimaryColumn('varchar') catalogId!: string;
  @Column('varchar') modelName!: string;
  @Column('integer') executions!: number;
  @Column('integer') failures!: number;
  @Column('integer') inputTokens!: number;
  @Column('integer') outputTokens!: number;
  /** What the ledger was charged for them, in billionths of a dollar. */
  @Column('integer') chargedNanos!: number;
}

export type DailyUsage = Omit<UsageTotalEntity, 'namespaceId' | 'userId'>;
