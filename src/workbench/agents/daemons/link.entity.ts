import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Offer } from './presence.js';

/** A daemon's newest link, as the replica that holds it last described it. */
@Entity('daemon_links')
export class LinkEntity {
  @PrimaryColumn('integer') daemonId!: number;
  @Column('varchar') linkId!: string;
  @Column('varchar') replica!: string;
  @Column('varchar') tokenHash!: string;
  @Column('varchar') protocol!: string;
  @Column('simple-json', { nullable: true }) commands!: [agent: string, offer: Offer][] | null;
  @Column('datetime') connectedAt!: Date;
  @Column('datetime') seenAt!: Date;
}
