import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { HoldReason } from './hold-reason.js';

/**
 * A binding's holds are judged again `in_line`, oldest first. One that goes on failing while later ones get answers is
 * `set_aside` and tried on its own. One that no repair will move waits `for_person`.
 */
export type HoldState = 'in_line' | 'set_aside' | 'for_person';

export const HELD_QUEUE: string = 'held events';
export const SET_ASIDE_QUEUE: string = 'events set aside';

export const FAULT: Pick<HoldEntity, 'state' | 'reason' | 'message'> = {
  state: 'for_person',
  reason: 'fault',
  message: 'The server failed three times to judge it or to store the result. Its log has the cause',
};

/** One binding has yet to judge one event. Retention never prunes an event that has a hold. */
@Entity('holds')
export class HoldEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') eventId!: number;
  @Column('varchar') threadKey!: string;
  /** Null if a fault came before any binding judged. It outlives the binding. */
  @Column('integer', { nullable: true }) bindingId!: number | null;
  @Column('varchar', { nullable: true }) binding!: string | null;
  @Column('varchar') state!: HoldState;
  @Column('varchar') reason!: HoldReason;
  @Column('text') message!: string;
  /** How often it has been judged again in vain. */
  @Column('integer') tries!: number;
  /** It came when the line was already moving. Newer events do not wait for it, or a busy line might never empty. */
  @Column('boolean') isLatecomer!: boolean;
  /** When a chat message is too old to be answered without a person's say. */
  @Column('datetime', { nullable: true }) staleAt!: Date | null;
  /** Who gets the event if the binding is removed. */
  @Column('simple-json') watchers!: { readonly agents: readonly string[]; readonly authors?: readonly string[] };
}
