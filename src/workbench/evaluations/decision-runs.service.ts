import { Injectable } from '@nestjs/common';
import { isEmbedded } from '../../gateway/catalog/access-policy.js';
import type { Relay } from '../../gateway/decisions/provider-client.js';
import type { Question } from '../../gateway/decisions/question.js';
import { roleAllows } from '../../identity/teams/roles.js';
import { Database } from '../../platform/database/database.js';
import { forbidden } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Extensions } from '../../platform/extensions.js';
import { JsonText } from '../../platform/json/json-text.js';
import { Settings } from '../../platform/settings/settings.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Member } from '../../resources/resource-kind.js';
import { type Found, refuseStale, ResourcesService, type Scope } from '../../resources/resources.service.js';
import { DecisionAccess, type Variant } from '../library/decision-access.js';
import { type Decision, DECISIONS, type RevokedDecision, type RunnableDecision, specOf } from '../library/decision.js';
import { DecisionKind } from '../library/decision.kind.js';
import { ROOT } from '../rules/chain.js';
import type { UsableAnswer } from '../rules/condition.js';
import { type Unavailable, usable } from '../rules/result.js';
import { type ContextParts, partsOfSample } from './context/context-parts.js';
import { TryDecisionDto } from './decision-run.dto.js';
import { type Asked, type EvaluatorOptions, Evaluator, type StepAnswer, type StepDecisions } from './evaluator.js';
import { EvaluationRecorder } from './history/evaluation-recorder.js';
import type { Evaluation, Source } from './history/evaluation.entity.js';
import { RELAY_FINDER } from './relays.js';
import { explained } from './unavailability.js';

export interface DecisionRun {
  readonly evaluation: Evaluation;
  readonly state: JsonText;
  readonly answered?: { readonly question: Question; readonly answer: UsableAnswer };
  /** Why there is no answer. */
  readonly message?: string;
}

export interface RunOrigin extends Pick<EvaluatorOptions, 'signal' | 'relay' | 'request'> {
  readonly source: Source;
  readonly askedBy: string;
}

/** Those who may only read must not spend the team's money. */
export function requireMayRun({ namespace }: Member, decisions: Iterable<RunnableDecision | RevokedDecision>): void {
  if (roleAllows(namespace.role, 'update')) return;
  if ([...decisions].some((each) => each.status === 'ready' && each.payment !== 'none')) {
    throw forbidden(
      "Running this draws on the team's balance or provider key, which needs the Developer role",
      'role_too_low',
    );
  }
}

/** Runs one decision on its own, with no rules: for an app, a person trying it, or an agent. */
@Injectable()
export class DecisionRunsService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly decisions: DecisionKind,
    private readonly access: DecisionAccess,
    private readonly evaluator: Evaluator,
    private readonly recorder: EvaluationRecorder,
    private readonly extensions: Extensions,
    private readonly settings: Settings,
  ) {}

  /** Runs it on a sample conversation, through the context builder, as it is saved or with an edit. */
  async try(scope: Scope, name: string, body: JsonText, signal: AbortSignal): Promise<DecisionRun> {
    const { sample, question, model, resourceVersion, daemon } = parseDto(TryDecisionDto, body.value);
    const isEdited: boolean = question !== undefined || model !== undefined;
    const found: Found<Decision> = await this.resources.get(DECISIONS, scope, name, isEdited ? 'update' : 'read');
    refuseStale(found.resource, resourceVersion);
    const conversation: TryDecisionDto['sample'] = sample ?? found.resource.spec.sample;
    if (conversation === undefined)
      throw InvalidInput.at(['sample'], 'is required, since the decision has none of its own');

    const variant: Variant | undefined = isEdited
      ? await this.edited(found, model, question === undefined ? undefined : body.member('question'))
      : undefined;
    const prepared: RunnableDecision | RevokedDecision = await this.access.prepare(found.resource, variant);
    requireMayRun(found, [prepared]);
    const relay: Relay | undefined = daemon === undefined ? undefined : await this.relayFor(prepared, daemon);
    return this.run(prepared, partsOfSample(conversation), {
      source: 'preview',
      askedBy: scope.user.userName,
      signal,
      relay,
    });
  }

  /** Asks and records. The caller has checked that the asker may. */
  async run(
    prepared: RunnableDecision | RevokedDecision,
    input: JsonText | ContextParts,
    { source, askedBy, ...how }: RunOrigin,
  ): Promise<DecisionRun> {
    const asked: Asked = prepared.status === 'ready' ? await this.ask(prepared, input, how) : notAsked(prepared, input);
    const { result, note }: StepAnswer = asked.steps.get(ROOT)!;
    const answer: UsableAnswer | Unavailable = usable(result);
    const reason: string | undefined = answer.type === 'unavailable' ? answer.reason : undefined;

    const { namespaceId } = prepared.decision;
    const evaluation: Evaluation = await this.database.write((transaction) =>
      this.recorder.record(transaction, {
        namespaceId,
        source,
        askedBy,
        outcome: reason ? 'unavailable' : 'answered',
        reason,
        asked,
        withholdsText: how.request?.appCall && !(how.request.appCall.keepsText && reason === undefined),
      }),
    );
    const { state } = asked;
    if (answer.type !== 'unavailable' && prepared.status === 'ready')
      return { evaluation, state, answered: { question: prepared.question, answer } };
    return {
      evaluation,
      state,
      message: result.type === 'unavailable' ? result.message : (note?.advice ?? 'The model refused to answer'),
    };
  }

  private ask(runnable: RunnableDecision, input: JsonText | ContextParts, how: EvaluatorOptions): Promise<Asked> {
    const steps: StepDecisions = new Map([[ROOT, runnable]]);
    // The embedded model's first answer includes learning from the examples, and no message is waiting on this one.
    const options: EvaluatorOptions = {
      ...how,
      timeoutMs: isEmbedded(runnable.model) ? this.settings.VERDICT_DECISION_TIMEOUT_MS : undefined,
    };
    return input instanceof JsonText
      ? this.evaluator.ask(steps, input, options)
      : this.evaluator.askAbout(steps, input, options);
  }

  private async relayFor(prepared: RunnableDecision | RevokedDecision, daemon: string): Promise<Relay> {
    const [finder] = this.extensions.of(RELAY_FINDER);
    const relay: Relay | undefined = await finder?.relayNamed(prepared.decision.namespaceId, daemon);
    if (relay === undefined) throw InvalidInput.at(['daemon'], 'must name an existing Daemon of this namespace');
    if (prepared.status !== 'ready' || prepared.ownKey !== undefined) return relay;
    throw InvalidInput.at(['daemon'], "can run only a decision to which the team's provider key applies");
  }

  private async edited(found: Found<Decision>, model: unknown, question: JsonText | undefined): Promise<Variant> {
    const saved: ReturnType<typeof specOf> = specOf(found.resource);
    const spec: JsonText = JsonText.of({ model: model ?? saved.model, question: question ?? saved.question });
    return { ...(await this.decisions.contentOf(found, spec)), version: null, runnerId: found.user.id };
  }
}

function notAsked({ decision, message }: RevokedDecision, input: JsonText | ContextParts): Asked {
  const step: StepAnswer = { decision, version: decision.state.version, result: explained('access_revoked', message) };
  const state: JsonText = input instanceof JsonText ? input : JsonText.of({ currentMessage: input.currentMessage });
  return { steps: new Map([[ROOT, step]]), state, latencyMs: 0, costNanos: 0 };
}
