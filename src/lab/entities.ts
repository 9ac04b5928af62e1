import type { EntityClass } from '../platform/database/data-source-options.js';
import { DatasetRowEntity } from './datasets/dataset.js';
import { ExperimentEntity, StoredAnswerEntity } from './experiments/experiment.entity.js';
import { ShadowEntity, ShadowResultEntity } from './live/shadow.entity.js';
import { ThresholdFitEntity } from './thresholds/threshold-fit.entity.js';

export const LAB_ENTITIES: readonly EntityClass[] = [
  DatasetRowEntity,
  ExperimentEntity,
  StoredAnswerEntity,
  ThresholdFitEntity,
  ShadowEntity,
  ShadowResultEntity,
];
