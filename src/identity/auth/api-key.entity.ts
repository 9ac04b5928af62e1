import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export const API_KEY_PREFIX: string = 'vk_';

/** An `execute` key opens only the routes that an App's token opens. */
export type KeyScope = 'full' | 'execute';
export const KEY_SCOPES: readonly KeyScope[] = ['full', 'execute'];

@Entity('api_keys')
export class ApiKeyEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') userId!: number;
  @Column('varchar') name!: string;
  @Column('varchar') keyHash!: string;
  /** The first few characters, by which its owner can tell it from their others. */
  @Column('varchar') hint!: string;
  @Column('varchar') scope!: KeyScope;
  /** These two are in milliseconds, which every request reads more quickly than a date. */
  @Column('integer', { nullable: true }) expiresAt!: number | null;
  @Column('integer', { nullable: true }) lastUsedAt!: number | null;
  @Column('datetime') createdAt!: Date;
}
