import type { EntityClass } from '../platform/database/data-source-options.js';
import { HiddenDataEntity } from './bulk/hidden-data.entity.js';
import { FeedbackEntity } from './calls/feedback.entity.js';
import { DatasetRowEntity } from './datasets/dataset.js';
import { ExperimentEntity, ExperimentResultEntity, StoredAnswerEntity } from './experiments/experiment.entity.js';
import { ShadowEntity, ShadowResultEntity } from './live/shadow.entity.js';
import { FoundQuestionEntity, QuestionHourEntity } from './questions/found-question.entity.js';
import { ThresholdFitEntity } from './thresholds/threshold-fit.entity.js';

export const LAB_ENTITIES: readonly EntityClass[] = [
  DatasetRowEntity,
  ExperimentEntity,
  ExperimentResultEntity,
  HiddenDataEntity,
  StoredAnswerEntity,
  ThresholdFitEntity,
  ShadowEntity,
  ShadowResultEntity,
  FeedbackEntity,
  FoundQuestionEntity,
  QuestionHourEntity,
];
