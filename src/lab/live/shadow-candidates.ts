import { Injectable } from '@nestjs/common';
import { shapeOf } from '../../gateway/decisions/question.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Binding, chainOf } from '../../workbench/bindings/binding.js';
import { BindingKind } from '../../workbench/bindings/binding.kind.js';
import type { Variant } from '../../workbench/library/decision-access.js';
import { type Decision, type DecisionContent, DECISIONS, questionOf } from '../../workbench/library/decision.js';
import { DecisionKind } from '../../workbench/library/decision.kind.js';
import { referenceTo } from '../../workbench/library/versions/changes.js';
import type { DecisionVersionEntity } from '../../workbench/library/versions/decision-version.entity.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { type Chain, ROOT, type Step, stepsOf } from '../../workbench/rules/chain.js';
import { reviewProblems } from '../../workbench/rules/fit.js';
import { assertNone } from '../../workbench/rules/problem.js';
import { ShadowCandidateDto } from './live.dto.js';
import { editedSpec } from './replay.service.js';
import type { ShadowCandidate } from './shadow.entity.js';

/** Checks a candidate as a save of the binding, and of the decision, would be checked. */
@Injectable()
export class ShadowCandidates {
  constructor(
    private readonly store: ResourceStore,
    private readonly bindings: BindingKind,
    private readonly decisions: DecisionKind,
    private readonly versions: VersionsService,
  ) {}

  async accept(member: Member, live: Binding, body: JsonText): Promise<ShadowCandidate> {
    const given: ShadowCandidateDto = parseDto(ShadowCandidateDto, body.value);
    const { decision, rules, steps, step = ROOT, version, model, question } = given;
    const changesDecision: boolean = (version ?? model ?? question) !== undefined;
    if (!changesDecision && (decision ?? rules ?? steps) === undefined) {
      throw InvalidInput.at([], 'must change something: the rules, steps, decision, version, model or question');
    }

    const { spec, state, references = [] } = await this.bindings.check(member, editedSpec(live, given));
    // It follows the events that the live binding judges, so that one's pause is all that counts.
    spec.paused = false;
    const binding: ShadowCandidate['binding'] = { namespaceId: live.namespaceId, name: live.name, spec, state };
    if (!changesDecision) return { given, binding, step, references };

    const chain: Chain = chainOf(binding)!;
    const changed: Step | undefined = stepsOf(chain).get(step);
    if (changed === undefined) throw InvalidInput.at(['step'], "must name one of the binding's steps");
    const variant: Variant = await this.variantOf(member, changed, given, body);
    assertNone(
      reviewProblems(chain, new Map(state.shapes), new Map(state.shapes).set(step, shapeOf(questionOf(variant)))),
    );
    return { given, binding, step, variant, references };
  }

  private async variantOf(
    member: Member,
    step: Step,
    { version, model, question }: ShadowCandidateDto,
    body: JsonText,
  ): Promise<Variant> {
    const decision: Decision = await this.store.referenced(DECISIONS, member, step.decision, ['decision']);
    const saved: DecisionVersionEntity = await this.versions.require(decision, version ?? decision.state.version);
    const content: DecisionContent = await this.decisions.contentOf(
      member,
      JsonText.of({
        model: model ?? referenceTo(saved.model),
        question: question === undefined ? JsonText.parse(saved.question) : body.member('question'),
      }),
    );
    return { ...content, version: question === undefined ? saved.version : null, runnerId: member.user.id };
  }
}
