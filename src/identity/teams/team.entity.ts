import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { TeamRole } from './roles.js';

@Entity('teams')
export class TeamEntity {
  /** The id of its namespace. */
  @PrimaryColumn('integer') id!: number;
  @Column('varchar') name!: string;
  @Column('varchar', { nullable: true }) displayName!: string | null;
  @Column('varchar') description!: string;
  @Column('varchar') visibility!: string;
  @Column('varchar') level!: string;
  @Column('integer') ownerUserId!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}

/** A team, paired with itself and with each team above it, so that an inherited role is one join away. */
@Entity('team_ancestors')
export class TeamAncestorEntity {
  @PrimaryColumn('integer') teamId!: number;
  @PrimaryColumn('integer') ancestorId!: number;
  @Column('integer') distance!: number;
}

@Entity('team_members')
export class TeamMemberEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') teamId!: number;
  @Column('integer') userId!: number;
  @Column('varchar') role!: TeamRole;
  @Column('integer', { nullable: true }) invitedByUserId!: number | null;
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}
