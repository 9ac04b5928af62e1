import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { BindingContent } from '../../workbench/bindings/binding.js';
import type { Variant } from '../../workbench/library/decision-access.js';
import type { Agreement, Compared } from './effects.js';
import type { CandidateAnswerDto, ShadowCandidateDto } from './live.dto.js';

export interface ShadowCandidate {
  readonly given: ShadowCandidateDto;
  /** The binding as it would be. Later edits to the live one do not change it. */
  readonly binding: BindingContent;
  /** The step that asks something other than its decision's current version. */
  readonly step: string;
  readonly variant?: Variant;
  /** The decisions and agents that it uses. */
  readonly references: readonly number[];
}

@Entity('shadows')
export class ShadowEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') bindingId!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') binding!: string;
  /** How many more events it will take, which bounds what a forgotten shadow can spend. */
  @Column('integer') remaining!: number;
  @Column('varchar') startedBy!: string;
  @Column('datetime') createdAt!: Date;
  @Column('simple-json') candidate!: ShadowCandidate;
}

export interface ShadowDetail extends Omit<Compared, 'status'> {
  readonly answers: CandidateAnswerDto[];
  /** Why there is no answer. */
  readonly message?: string;
}

/** It holds no text, and is pruned with its evaluation. */
@Entity('shadow_results')
export class ShadowResultEntity {
  @PrimaryColumn('integer') shadowId!: number;
  @PrimaryColumn('integer') evaluationId!: number;
  @Column('varchar') status!: Agreement;
  @Column('integer', { nullable: true }) costNanos!: number | null;
  @Column('simple-json') detail!: ShadowDetail;
}
