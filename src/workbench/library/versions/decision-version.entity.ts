import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { ModelPointer } from '../../../gateway/apps/app.js';
import type { DecisionContent } from '../decision.js';

/** Never changed. It outlives its decision for as long as an evaluation refers to it. */
@Entity('decision_versions')
export class DecisionVersionEntity implements DecisionContent {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') decisionId!: number;
  @Column('integer') version!: number;
  @Column('text') question!: string;
  @Column('simple-json') model!: ModelPointer;
  @Column('varchar') savedBy!: string;
  @Column('datetime') createdAt!: Date;
}
