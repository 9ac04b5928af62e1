import type { ModelPointer } from '../../gateway/apps/app.js';
import type { Model } from '../../gateway/catalog/model.entity.js';
import type { Tie } from '../../gateway/catalog/ties.js';
import type { SealedCredential } from '../../gateway/credentials/credentials.service.js';
import type { Question } from '../../gateway/decisions/question.js';
import { parseQuestion } from '../../gateway/decisions/request-validator.js';
import type { User } from '../../identity/teams/user.entity.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Member } from '../../resources/resource-kind.js';
import type { KindOf } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';
import type { Payment, SelectedMembersDto } from './decision.dto.js';
import type { SampleDto } from './sample.dto.js';

export type Visibility = 'everyone' | SelectedMembersDto;

export interface DecisionSpec {
  readonly description?: string;
  /** As its author wrote it. */
  readonly model: unknown;
  readonly visibility?: Visibility;
  readonly sample?: SampleDto;
}

/** What one version fixes. The question is kept as JSON text, so that it reaches the provider as written. */
export interface DecisionContent {
  readonly question: string;
  readonly model: ModelPointer;
}

export type Decision = Resource<DecisionSpec, DecisionContent & { readonly version: number }>;

/** A decision with all that one execution of it needs, read just now. */
export interface RunnableDecision {
  readonly status: 'ready';
  readonly decision: Decision;
  /** Null for an edit that has not been saved. */
  readonly version: number | null;
  readonly question: Question;
  readonly model: Model;
  /** Whom its usage is counted under. With no `tie`, they may have left or been deactivated. */
  readonly runner: User;
  readonly tie?: Tie;
  readonly ownKey?: SealedCredential;
  readonly payment: Payment;
}

export interface RevokedDecision {
  readonly status: 'access_revoked';
  readonly decision: Decision;
  readonly runner: User;
  readonly tie?: Tie;
  readonly message: string;
}

export type PreparedDecision = RunnableDecision | RevokedDecision;

export const DECISIONS: KindOf<Decision> = {
  name: 'Decision',
  isVisibleTo({ spec: { visibility = 'everyone' } }: Decision, { user, namespace }: Member): boolean {
    return visibility === 'everyone' || namespace.role === 'Owner' || visibility.members.includes(user.userName);
  },
};

export function isRestricted({ spec }: Decision): boolean {
  return typeof spec.visibility === 'object';
}

export function questionOf({ question }: Pick<DecisionContent, 'question'>): Question {
  return parseQuestion(JsonText.parse(question));
}

/** Its spec as clients see it, and as it may be saved again. */
export function specOf({ spec, state }: Decision): DecisionSpec & { readonly question: JsonText } {
  const { description, model, ...rest } = spec;
  return { description, model, question: JsonText.parse(state.question), ...rest };
}
