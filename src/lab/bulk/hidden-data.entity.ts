import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** Data that nobody can see, because it is not all written yet or not all removed yet. */
@Entity('hidden_lab_data')
export class HiddenDataEntity {
  /** The rows of an import carry it as their `importId`. */
  @PrimaryGeneratedColumn() id!: number;
  @Column('varchar') kind!: 'import' | 'experiment' | 'dataset';
  /** The id of the experiment or of the dataset. For an import, that of its dataset. */
  @Column('integer') subjectId!: number;
  /** A time in milliseconds, which each batch of the write extends. Once it has passed, the data is removed. */
  @Column('integer') heldUntil!: number;
}

/** The `heldUntil` of data that no writer can take up again. */
export const DISCARDED: number = 0;
