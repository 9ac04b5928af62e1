import { Injectable } from '@nestjs/common';
import { conflict } from '../../platform/errors/api-error.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Binding, BINDINGS, chainOf } from '../../workbench/bindings/binding.js';
import { BindingKind } from '../../workbench/bindings/binding.kind.js';
import { decide } from '../../workbench/bindings/uses/verdicts.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import { type Chain, stepsOf } from '../../workbench/rules/chain.js';
import type { Results } from '../../workbench/rules/result.js';
import type { Verdict } from '../../workbench/rules/verdict.js';
import { inPages, letOthersRun } from '../pages.js';
import { changesIn, type Compared, compareVerdicts } from './effects.js';
import { LiveHistory } from './live-history.js';
import type { DifferenceDto, ReplayDto, RuleEditDto } from './live.dto.js';

const DIFFERENCES_SHOWN: number = 1000;

/** A binding's spec with an edit to its rules, not yet checked. */
export function editedSpec(
  { name, spec }: Binding,
  { decision = spec.decision, rules = spec.rules, steps = spec.steps }: RuleEditDto,
): object {
  if (spec.decision === undefined)
    throw conflict(`Binding '${name}' asks no decision, so it has no answers to compare with`);
  return Object.assign({}, spec, { decision, rules, steps });
}

/** Runs the saved rules and other ones on the answers that are stored. It calls no model and changes nothing. */
@Injectable()
export class ReplayService {
  constructor(
    private readonly resources: ResourcesService,
    private readonly bindings: BindingKind,
    private readonly history: LiveHistory,
  ) {}

  async replay(scope: Scope, name: string, edit: RuleEditDto): Promise<ReplayDto> {
    const { resource: binding, ...member } = await this.resources.get(BINDINGS, scope, name);
    const edited: Chain = chainOf(await this.bindings.check(member, editedSpec(binding, edit)))!;
    const saved: Chain = chainOf(binding)!;
    const replayed: (Compared & DifferenceDto)[] = [];
    for (const page of inPages(await this.history.latest(member, binding, edit.events))) {
      for (const evaluation of page) {
        const { id: evaluationId, createdAt, title } = evaluation;
        const compared: Compared = compareVerdicts(verdictBy(saved, evaluation), verdictBy(edited, evaluation));
        replayed.push({ evaluationId, createdAt, title, ...compared });
      }
      await letOthersRun();
    }
    const different: DifferenceDto[] = replayed.flatMap(({ status, ...difference }) =>
      status === 'different' ? difference : [],
    );
    return { ...changesIn(replayed), items: different.slice(0, DIFFERENCES_SHOWN) };
  }
}

function verdictBy(chain: Chain, evaluation: Evaluation): Verdict {
  return decide(chain, evaluation.detail.situation!, storedResults(chain, evaluation));
}

/** By decision, so that a step which is renamed or moved keeps its answer. */
function storedResults(chain: Chain, { steps }: Evaluation): Results {
  return new Map(
    [...stepsOf(chain)].flatMap(([id, { decision }]) =>
      steps.filter((step) => step.decision === decision).map(({ result }) => [id, result] as const),
    ),
  );
}
