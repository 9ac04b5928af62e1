import { HourlyTallyEntity } from '../alerts/totals/hourly-tally.entity.js';
import { GATEWAY_ENTITIES } from '../gateway/entities.js';
import { ApiKeyEntity } from '../identity/auth/api-key.entity.js';
import { NamespaceEntity } from '../identity/teams/namespace.entity.js';
import { TeamAncestorEntity, TeamEntity, TeamMemberEntity } from '../identity/teams/team.entity.js';
import { UserEntity } from '../identity/teams/user.entity.js';
import { LAB_ENTITIES } from '../lab/entities.js';
import { AuditEntryEntity } from '../platform/audit/audit-entry.entity.js';
import type { EntityClass } from '../platform/database/database.js';
import { JobEntity } from '../platform/queue/job.entity.js';
import { ResourceEntity, ResourceReferenceEntity } from '../resources/resource.entity.js';
import { RetiredTokenEntity } from '../resources/retired-tokens.js';
import { DeliveryEntity } from '../traffic/deliver/delivery.entity.js';
import { EventEntity, ThreadAgentEntity } from '../traffic/intake/event.entity.js';
import { HoldEntity } from '../traffic/judge/holds/hold.entity.js';
import { LinkEntity } from '../workbench/agents/daemons/link.entity.js';
import { DraftEntity } from '../workbench/agents/drafts/draft.entity.js';
import { BindingPlaceEntity } from '../workbench/bindings/binding-places.js';
import { HookEntity } from '../workbench/connectors/hook-store.js';
import {
  EvaluationEntity,
  EvaluationStepEntity,
  HistorySettingsEntity,
  SentEntryEntity,
} from '../workbench/evaluations/history/evaluation.entity.js';
import { DecisionVersionEntity } from '../workbench/library/versions/decision-version.entity.js';

export const ENTITIES: readonly EntityClass[] = [
  NamespaceEntity,
  UserEntity,
  ApiKeyEntity,
  TeamEntity,
  TeamAncestorEntity,
  TeamMemberEntity,
  ...GATEWAY_ENTITIES,
  ResourceEntity,
  ResourceReferenceEntity,
  RetiredTokenEntity,
  DecisionVersionEntity,
  EvaluationEntity,
  EvaluationStepEntity,
  SentEntryEntity,
  HistorySettingsEntity,
  JobEntity,
  DraftEntity,
  DeliveryEntity,
  LinkEntity,
  BindingPlaceEntity,
  EventEntity,
  HoldEntity,
  ThreadAgentEntity,
  HookEntity,
  ...LAB_ENTITIES,
  HourlyTallyEntity,
  AuditEntryEntity,
];
