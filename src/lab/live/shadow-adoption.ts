import { Injectable } from '@nestjs/common';
import { conflict } from '../../platform/errors/api-error.js';
import { savingResource } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Binding, type BindingContent, chainOf } from '../../workbench/bindings/binding.js';
import { BindingKind } from '../../workbench/bindings/binding.kind.js';
import type { Variant } from '../../workbench/library/decision-access.js';
import { type Decision, DECISIONS, specOf } from '../../workbench/library/decision.js';
import { DecisionKind } from '../../workbench/library/decision.kind.js';
import { changesBetween, differences, referenceTo } from '../../workbench/library/versions/changes.js';
import { stepsOf } from '../../workbench/rules/chain.js';
import type { ShadowDto } from './live.dto.js';
import type { ShadowCandidate, ShadowEntity } from './shadow.entity.js';

type ShadowChanges = Pick<ShadowDto, 'bindingChanges' | 'decision' | 'decisionChanges' | 'revision'>;

/** Says what would change if a shadow's candidate went live, and makes those changes. */
@Injectable()
export class ShadowAdoption {
  constructor(
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly bindings: BindingKind,
    private readonly decisions: DecisionKind,
  ) {}

  async changesOf({ id, candidate }: ShadowEntity, live: Binding): Promise<ShadowChanges> {
    const decision: Decision | undefined = await this.variedDecision(candidate);
    const [before, after] = [JsonText.of(chainFieldsOf(live)), JsonText.of(chainFieldsOf(candidate.binding))];
    return {
      // The order of a rule's keys means nothing, unlike that of a question's options.
      bindingChanges: [...differences(before, after, [])].filter(({ kind }) => kind !== 'reordered'),
      decision: decision?.name ?? null,
      decisionChanges: decision === undefined ? [] : changesBetween(decision.state, candidate.variant!),
      revision: [id, live.revision, decision?.revision ?? 0].join('.'),
    };
  }

  /** Two ordinary saves by the caller, who must make them one transaction. */
  async save(scope: Scope, shadow: ShadowEntity, live: Binding, revisionSeen: string | undefined): Promise<void> {
    const { bindingChanges, decision, decisionChanges, revision } = await this.changesOf(shadow, live);
    if (revision !== (revisionSeen ?? revision)) {
      throw conflict('The shadow, its binding or its decision has changed since it was read', 'stale_version');
    }
    const { variant, binding } = shadow.candidate;
    if (variant !== undefined && decision === null)
      throw conflict('The decision that the shadow asks has been deleted');

    if (decisionChanges.length > 0) {
      await savingResource('Decision', () =>
        this.resources.edit(this.decisions, scope, decision!, (before) => specWith(before, variant!)),
      );
    }
    if (bindingChanges.length > 0) {
      const spec: JsonText = JsonText.of(Object.assign({}, live.spec, chainFieldsOf(binding)));
      await savingResource('Binding', () => this.resources.edit(this.bindings, scope, live.name, () => spec));
    }
  }

  private async variedDecision({ binding, step, variant, references }: ShadowCandidate): Promise<Decision | undefined> {
    if (variant === undefined) return undefined;
    const name: string = stepsOf(chainOf(binding)!).get(step)!.decision;
    const found: Decision | undefined = await this.store.find(DECISIONS, binding.namespaceId, name);
    // Not a later decision of the same name.
    return found !== undefined && references.includes(found.id) ? found : undefined;
  }
}

/** All of a binding that a shadow can try. Having no further steps reads the same however it was written. */
function chainFieldsOf({ spec: { decision, rules, steps = {} } }: BindingContent): object {
  return { decision, rules, steps: Object.keys(steps).length === 0 ? undefined : steps };
}

function specWith(decision: Decision, { model, question }: Variant): JsonText {
  const keepsModel: boolean = changesBetween(decision.state, { ...decision.state, model }).length === 0;
  return JsonText.of({
    ...specOf(decision),
    ...(!keepsModel && { model: referenceTo(model) }),
    question: JsonText.parse(question),
  });
}
