import { Injectable } from '@nestjs/common';
import type { AppCall } from '../../gateway/apps/app-call.js';
import type { CallingApp } from '../../gateway/apps/app.js';
import { AppCalls } from '../../gateway/decisions/calls/app-calls.js';
import type { IncomingCall } from '../../gateway/decisions/incoming-call.js';
import { DEFAULT_NAMESPACE } from '../../identity/teams/namespace.entity.js';
import { TeamEntity } from '../../identity/teams/team.entity.js';
import { Database } from '../../platform/database/database.js';
import { notFound } from '../../platform/errors/api-error.js';
import { executionIdOf } from '../../platform/http/request-id.js';
import type { JsonText } from '../../platform/json/json-text.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Found, ResourcesService, type Scope } from '../../resources/resources.service.js';
import { DecisionAccess } from '../library/decision-access.js';
import { type Decision, DECISIONS, type PreparedDecision } from '../library/decision.js';
import { type DecisionRun, DecisionRunsService, requireMayRun } from './decision-runs.service.js';

/** Asks a saved decision for a program: a member's, or an App that lists it. */
@Injectable()
export class DecisionCalls {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly access: DecisionAccess,
    private readonly appCalls: AppCalls,
    private readonly runs: DecisionRunsService,
  ) {}

  async evaluate(
    { caller, requestId, signal, trace, onCost }: IncomingCall,
    namespace: string,
    name: string,
    state: JsonText,
    metadata: string | undefined,
  ): Promise<DecisionRun> {
    const { user, app } = caller;
    const prepared: PreparedDecision = await (user
      ? this.forMember({ user, namespace }, name)
      : this.forApp(app, namespace, name));
    const appCall: AppCall | undefined = await this.appCalls.begin(caller, {
      metadata,
      decisionId: prepared.decision.id,
    });
    return this.runs.run(prepared, state, {
      source: 'api',
      askedBy: user ? user.userName : app.name,
      signal,
      request: { requestId: executionIdOf(requestId), appCall, trace, onCost },
    });
  }

  private async forMember(scope: Scope, name: string): Promise<PreparedDecision> {
    const found: Found<Decision> = await this.resources.get(DECISIONS, scope, name);
    const prepared: PreparedDecision = await this.access.prepare(found.resource);
    requireMayRun(found, [prepared]);
    return prepared;
  }

  /** An App knows its namespace as `default` too, as a user does. */
  private async forApp({ namespaceId, spec }: CallingApp, namespace: string, name: string): Promise<PreparedDecision> {
    const isOwn: boolean =
      namespace === DEFAULT_NAMESPACE ||
      (await this.database.read.findOneBy(TeamEntity, { id: namespaceId }))?.name === namespace;
    const decision: Decision | undefined =
      isOwn && spec.decisions?.includes(name) ? await this.store.find(DECISIONS, namespaceId, name) : undefined;
    if (decision === undefined) throw notFound('This App lists no such decision');
    return this.access.prepare(decision);
  }
}
