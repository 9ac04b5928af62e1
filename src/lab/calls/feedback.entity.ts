import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What somebody says the right answer to one question of a call was. It backs no promise: mistakes get reported more. */
@Entity('call_feedback')
export class FeedbackEntity {
  @PrimaryColumn('integer') callId!: number;
  /** Of the question among the call's answers. */
  @PrimaryColumn('integer') position!: number;
  @Column('integer') appId!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') wording!: string;
  @Column('text') label!: string;
  @Column('boolean') isMistake!: boolean;
  /** A user's name, or null for the App itself. */
  @Column('varchar', { nullable: true }) givenBy!: string | null;
  @Column('datetime') createdAt!: Date;
}
