import { Injectable } from '@nestjs/common';
import { conflict } from '../../platform/errors/api-error.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Binding, BINDINGS, chainOf } from '../../workbench/bindings/binding.js';
import { BindingKind } from '../../workbench/bindings/binding.kind.js';
import { decide } from '../../workbench/bindings/uses/verdicts.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import { type Chain, stepsOf } from '../../workbench/rules/chain.js';
import type { Results } from '../../workbench/rules/result.js';
import { changesIn, type Compared, compareVerdicts } from './effects.js';
import { LiveHistory } from './live-history.js';
import type { DifferenceDto, ReplayDto, RuleEditDto } from './live.dto.js';

const DIFFERENCES_SHOWN: number = 200;

/** A binding's spec with an edit to its rules, not yet checked. */
export function editedSpec(
  { name, spec }: Binding,
  { decision = spec.decision, rules = spec.rules, steps = spec.steps }: RuleEditDto,
): object {
  if (spec.decision === undefined)
    throw conflict(`Binding '${name}' asks no decision, so it has no answers to compare with`);
  return Object.assign({}, spec, { decision, rules, steps });
}

/** Runs other rules on the answers that are stored. It calls no model and changes nothing. */
@Injectable()
export class ReplayService {
  constructor(
    private readonly resources: ResourcesService,
    private readonly bindings: BindingKind,
    private readonly history: LiveHistory,
  ) {}

  async replay(scope: Scope, name: string, edit: RuleEditDto): Promise<ReplayDto> {
    const { resource: binding, ...member } = await this.resources.get(BINDINGS, scope, name);
    const chain: Chain = chainOf(await this.bindings.check(member, editedSpec(binding, edit)))!;
    const replayed: (Compared & DifferenceDto)[] = (await this.history.latest(member, binding, edit.events)).map(
      (evaluation) => {
        const { id: evaluationId, createdAt, title, detail } = evaluation;
        return {
          evaluationId,
          createdAt,
          title,
          ...compareVerdicts(detail.verdict!, decide(chain, detail.situation!, storedResults(chain, evaluation))),
        };
      },
    );
    const different: DifferenceDto[] = replayed.flatMap(({ status, ...difference }) =>
      status === 'different' ? difference : [],
    );
    return { ...changesIn(replayed), items: different.slice(0, DIFFERENCES_SHOWN) };
  }
}

/** By decision, so that a step which is renamed or moved keeps its answer. */
function storedResults(chain: Chain, { steps }: Evaluation): Results {
  return new Map(
    [...stepsOf(chain)].flatMap(([id, { decision }]) =>
      steps.filter((step) => step.decision === decision).map(({ result }) => [id, result] as const),
    ),
  );
}
