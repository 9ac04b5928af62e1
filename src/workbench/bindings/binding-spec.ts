import { type FieldProblem, InvalidInput } from '../../platform/errors/invalid-input.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { type Chain, type Located, referencesOf, stepsOf } from '../rules/chain.js';
import { agentProblems } from '../rules/fit.js';
import { assertNone } from '../rules/problem.js';
import { BindingSpecDto, MAX_AGENTS } from './binding.dto.js';
import type { BindingUse } from './uses/binding-use.js';
import { parseChain, strategyOf } from './uses/uses.js';

type Field = keyof BindingSpecDto;

const OF_EVERY_USE: readonly Field[] = ['use', 'mode', 'history', 'decision', 'rules', 'steps'];

export interface ParsedBinding {
  readonly spec: BindingSpecDto;
  readonly chain?: Chain;
  /** Each of its agents, with a field that names it. */
  readonly agents: readonly Located<string>[];
}

/** All that can be said of a binding's spec without looking anything up. */
export function parseBindingSpec(json: unknown): ParsedBinding {
  const spec: BindingSpecDto = parseDto(BindingSpecDto, json);
  assertNone([...fieldProblems(spec)]);
  const chain: Chain | undefined = spec.decision === undefined ? undefined : parseChain(spec);

  const named: Located<string>[] = [
    ...(chain === undefined ? [] : [...stepsOf(chain)].flatMap(([id, step]) => referencesOf('agent', id, step))),
    ...defaultsOf(spec),
  ];
  const listed: Located<string>[] | undefined =
    spec.agent === undefined
      ? spec.agents?.map((agent, index) => [agent, ['agents', index]])
      : [[spec.agent, ['agent']]];
  if (spec.agents !== undefined) {
    const strays: Located<string>[] = defaultsOf(spec).filter(([agent]) => !spec.agents!.includes(agent));
    assertNone(strays.map(([, path]) => ({ path, problem: "must be one of the binding's agents" })));
    if (chain !== undefined) assertNone(agentProblems(chain, spec.agents));
  }

  const agents: Located<string>[] = (listed ?? named).filter(
    ([agent], index, all) => all.findIndex(([other]) => other === agent) === index,
  );
  if (agents.length === 0 || agents.length > MAX_AGENTS)
    throw InvalidInput.at(['agents'], `must name 1 to ${MAX_AGENTS} agents`);
  return { spec, chain, agents };
}

function* fieldProblems(spec: BindingSpecDto): Generator<FieldProblem> {
  const use: BindingUse = strategyOf(spec);
  const allowed: readonly string[] = [...OF_EVERY_USE, ...use.requiredFields, ...use.optionalFields];
  for (const field of Object.keys(spec)) {
    if (!allowed.includes(field)) yield { path: [field], problem: `is not a field of a ${spec.use} binding` };
  }
  const ofUse: FieldProblem[] = [...(use.specProblems?.(spec) ?? [])];
  const hasRules: boolean = (spec.rules ?? spec.steps) !== undefined;
  for (const field of new Set<Field>(hasRules ? [...use.requiredFields, 'decision'] : use.requiredFields)) {
    const isReported: boolean = ofUse.some(({ path }) => path[0] === field);
    if (spec[field] === undefined && !isReported) yield { path: [field], problem: 'is required' };
  }
  yield* ofUse;
}

function defaultsOf({ defaultAgent, channelDefaults = {} }: BindingSpecDto): Located<string>[] {
  const byChannel: Located<string>[] = Object.entries(channelDefaults).map(([channel, agent]) => [
    agent as string,
    ['channelDefaults', channel],
  ]);
  return defaultAgent === undefined ? byChannel : [[defaultAgent, ['defaultAgent']], ...byChannel];
}
