import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One user's calls to one model on one UTC day, through one App or none. It holds none of their text. */
@Entity('daily_usage')
export class UsageTotalEntity {
  /** On whose behalf the calls were made: the caller's own namespace, or a team's. */
  @PrimaryColumn('integer') namespaceId!: number;
  @PrimaryColumn('varchar') day!: string;
  @PrimaryColumn('integer') userId!: number;
  @PrimaryColumn('varchar') catalogId!: string;
  /** Its name, which outlasts it. Empty for none. */
  @PrimaryColumn('varchar') app!: string;
  @Column('varchar') modelName!: string;
  @Column('integer') executions!: number;
  @Column('integer') failures!: number;
  @Column('integer') inputTokens!: number;
  @Column('integer') outputTokens!: number;
  /** What the ledger was charged for them, in billionths of a dollar. */
  @Column('integer') chargedNanos!: number;
  /** The same with the calls to models that have a price and are not charged. */
  @Column('integer') costNanos!: number;
}

export type UserUsage = Omit<UsageTotalEntity, 'namespaceId' | 'app'>;
export type DailyUsage = Omit<UserUsage, 'userId'>;
