import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** A decision that an agent proposes. Nothing can use it until a person approves it. */
@Entity('drafts')
export class DraftEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') agentId!: number;
  @Column('varchar') agent!: string;
  @Column('varchar') name!: string;
  /** A decision's spec without its model, as JSON text. */
  @Column('text') spec!: string;
  @Column('datetime') createdAt!: Date;
}
