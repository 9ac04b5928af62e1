import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export type UserRole = 'admin' | 'user';
export const USER_ROLES: readonly UserRole[] = ['admin', 'user'];

/** A user, as a request or a saved resource acts for them. */
export interface User {
  readonly id: number;
  readonly namespaceId: number;
  readonly userName: string;
  readonly email: string | null;
  readonly role: UserRole;
}

/** Never renamed or deleted, since a whitelist would give a reused name the old one's access. */
@Entity('users')
export class UserEntity implements User {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') userName!: string;
  @Column('varchar', { nullable: true }) email!: string | null;
  @Column('varchar') role!: UserRole;
  @Column('boolean') isActive!: boolean;
  @Column('varchar') authSource!: 'password' | 'host';
  @Column('varchar', { nullable: true }) passwordHash!: string | null;
  /** Rises with each new password and each reactivation, which ends the logins made before. */
  @Column('integer') loginEpoch!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}
