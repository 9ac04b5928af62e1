import { type FieldProblem, InvalidInput } from '../../platform/errors/invalid-input.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { type Chain, type Located, referencesOf, stepsOf, type Use } from '../rules/chain.js';
import { agentProblems } from '../rules/fit.js';
import { assertNone } from '../rules/problem.js';
import { parseChain } from '../rules/structure.js';
import { BindingSpecDto, MAX_AGENTS } from './binding.dto.js';

type Field = keyof BindingSpecDto;

const OF_EVERY_USE: readonly Field[] = ['use', 'mode', 'history', 'decision', 'rules', 'steps'];
const OF_CHAT: readonly Field[] = ['channels', 'directMessages', 'judgeBots', 'paused'];

const FIELDS: Readonly<Record<Use, { required: readonly Field[]; optional: readonly Field[] }>> = {
  channel: { required: ['connector', 'agent'], optional: [...OF_CHAT, 'trigger'] },
  shared_bot: {
    required: ['connector', 'decision'],
    optional: [...OF_CHAT, 'agents', 'defaultAgent', 'channelDefaults'],
  },
  repository: { required: ['connector', 'repository', 'events'], optional: ['agents', 'authors', 'paused'] },
  runtime: { required: ['agent', 'decision'], optional: [] },
};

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
  const { required, optional } = FIELDS[spec.use];
  const allowed: readonly string[] = [...OF_EVERY_USE, ...required, ...optional];
  const needsDecision: boolean =
    (spec.use === 'channel' && (spec.trigger ?? 'decision') === 'decision') || Boolean(spec.rules ?? spec.steps);

  for (const field of Object.keys(spec)) {
    if (!allowed.includes(field)) yield { path: [field], problem: `is not a field of a ${spec.use} binding` };
  }
  for (const field of new Set<Field>(needsDecision ? [...required, 'decision'] : required)) {
    if (spec[field] === undefined) yield { path: [field], problem: 'is required' };
  }
  if (optional.includes('channels') && !spec.channels?.length && !spec.directMessages) {
    yield { path: ['channels'], problem: 'must name at least one channel, unless directMessages is on' };
  }
  for (const [channel, agent] of Object.entries(spec.channelDefaults ?? {})) {
    if (typeof agent !== 'string' || !spec.channels?.includes(channel)) {
      yield {
        path: ['channelDefaults', channel],
        problem: "must give an agent's name for one of the binding's channels",
      };
    }
  }
}

function defaultsOf({ defaultAgent, channelDefaults = {} }: BindingSpecDto): Located<string>[] {
  const byChannel: Located<string>[] = Object.entries(channelDefaults).map(([channel, agent]) => [
    agent as string,
    ['channelDefaults', channel],
  ]);
  return defaultAgent === undefined ? byChannel : [[defaultAgent, ['defaultAgent']], ...byChannel];
}
