import { LinkEntity } from './agents/daemons/link.entity.js';
import { DeliveryEntity } from './agents/deliveries/delivery.entity.js';
import { DraftEntity } from './agents/drafts/draft.entity.js';
import { ApiKeyEntity } from './auth/api-key.entity.js';
import { BalanceEntity, LedgerEntryEntity, ReservationEntity } from './billing/ledger.entity.js';
import { UsageTotalEntity } from './billing/usage-total.entity.js';
import { ModelEntity } from './catalog/model.entity.js';
import { HookEntity } from './connectors/hooks/hook-store.js';
import {
  EvaluationEntity,
  EvaluationStepEntity,
  HistorySettingsEntity,
} from './evaluations/history/evaluation.entity.js';
import { DatasetRowEntity } from './lab/datasets/dataset.js';
import { ExperimentEntity, StoredAnswerEntity } from './lab/experiments/experiment.entity.js';
import { ShadowEntity, ShadowResultEntity } from './lab/live/shadow.entity.js';
import { ThresholdFitEntity } from './lab/thresholds/threshold-fit.entity.js';
import { MilestoneEntity } from './models/public/embedded-publication.js';
import { AuditEntryEntity } from './platform/audit/audit-entry.entity.js';
import type { EntityClass } from './platform/database/database.js';
import { JobEntity } from './platform/queue/job.entity.js';
import { ResourceEntity, ResourceReferenceEntity } from './resources/resource.entity.js';
import { BindingPlaceEntity } from './routing/bindings/binding-places.js';
import { EventEntity, ThreadAgentEntity } from './routing/events/event.entity.js';
import { DecisionVersionEntity } from './saved-decisions/versions/decision-version.entity.js';
import { NamespaceEntity } from './teams/namespace.entity.js';
import { TeamAncestorEntity, TeamEntity, TeamMemberEntity } from './teams/team.entity.js';
import { UserEntity } from './teams/user.entity.js';

export const ENTITIES: readonly EntityClass[] = [
  NamespaceEntity,
  UserEntity,
  ApiKeyEntity,
  TeamEntity,
  TeamAncestorEntity,
  TeamMemberEntity,
  ModelEntity,
  MilestoneEntity,
  UsageTotalEntity,
  BalanceEntity,
  ReservationEntity,
  LedgerEntryEntity,
  ResourceEntity,
  ResourceReferenceEntity,
  DecisionVersionEntity,
  EvaluationEntity,
  EvaluationStepEntity,
  HistorySettingsEntity,
  JobEntity,
  DraftEntity,
  DeliveryEntity,
  LinkEntity,
  BindingPlaceEntity,
  EventEntity,
  ThreadAgentEntity,
  HookEntity,
  DatasetRowEntity,
  ExperimentEntity,
  StoredAnswerEntity,
  ThresholdFitEntity,
  ShadowEntity,
  ShadowResultEntity,
  AuditEntryEntity,
];
