import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Question } from '../../gateway/decisions/question.js';
import type { KindOf } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';
import { Labels } from '../files/labels.js';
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
  @Column('text') label!: string;
  @Column('text') text!: string;
  /** What the context builder made of a live event, as JSON text. It is sent again as it is. */
  @Column('text', { nullable: true }) state!: string | null;
}

/** Whether its labels say what the answer should be, and not only whether a condition should match. */
export function labelsAnswers({ spec }: Dataset, { type }: Pick<Question, 'type'>): boolean {
  return spec.labels !== 'yes_no' || type === 'noul';
}

export function labelsOf(dataset: Dataset, question: Question): Labels {
  return labelsAnswers(dataset, question) ? Labels.of(question) : Labels.yesNo();
}
