import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A daemon's newest link, as the replica that holds it last described it. */
@Entity('daemon_links')
export class LinkEntity {
  @PrimaryColumn('integer') daemonId!: number;
  @Column('varchar') linkId!: string;
  @Column('varchar') replica!: string;
  @Column('varchar') tokenHash!: string;
  @Column('varchar') protocol!: string;
  @Column('simple-json', { nullable: true }) commands!: [agent: string, isServed: boolean][] | null;
  @Column('datetime') connectedAt!: Date;
  @Column('datetime') seenAt!: Date;
}
