import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export const API_KEY_PREFIX: string = 'vk_';

@Entity('api_keys')
export class ApiKeyEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') userId!: number;
  @Column('varchar') name!: string;
  @Column('varchar') keyHash!: string;
  /** The first few characters, by which its owner can tell it from their others. */
  @Column('varchar') hint!: string;
  @Column('datetime') createdAt!: Date;
}
