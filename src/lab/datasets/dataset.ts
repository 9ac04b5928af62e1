import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { KindOf } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';
import type { RowOrigin } from '../statistics/evidence.js';
import type { DatasetSpecDto } from './dataset.dto.js';

export type Dataset = Resource<DatasetSpecDto, { readonly decisionId: number }>;

export const DATASETS: KindOf<Dataset> = { name: 'Dataset' };

@Entity('dataset_rows')
export class DatasetRowEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') datasetId!: number;
  /** Where it came from: a row of a file, or an evaluation, which it outlives. */
  @Column('integer', { nullable: true }) fileRow!: number | null;
  @Column('integer', { nullable: true }) evaluationId!: number | null;
  @Column('varchar') origin!: RowOrigin;
  /** The row is hidden while this import has not finished. 0 for a row that was added alone. */
  @Column('integer') importId!: number;
  @Column('text') label!: string;
  /** A label can be too long for an index. */
  @Column('boolean') isLabelled!: boolean;
  /** Null for a row that an earlier release added during an upgrade. */
  @Column('integer', { nullable: true }) fingerprint!: number | null;
  @Column('text') text!: string;
  /** What the context builder made of a live event, as JSON text. It is sent again as it is. */
  @Column('text', { nullable: true }) state!: string | null;
}
