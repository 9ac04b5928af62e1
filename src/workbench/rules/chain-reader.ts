import { InvalidInput, within } from '../../platform/errors/invalid-input.js';
import type { JsonObject } from '../../platform/json/json-text.js';
import {
  type AgentTarget,
  type Chain,
  type Gate,
  ROOT,
  type RoutingTarget,
  type Rule,
  type RuntimeTarget,
  type Step,
  type StepTarget,
  type Use,
  USES,
} from './chain.js';
import type { ChoiceCondition, Condition, ScoreCondition, YesNoCondition } from './condition.js';
import * as read from './readers.js';
import type { Reader } from './readers.js';

const yesNo: Reader<YesNoCondition> = read.fields<YesNoCondition>({
  values: read.listOf(read.flag),
  threshold: read.optional(read.number),
});
const choice: Reader<ChoiceCondition> = read.fields<ChoiceCondition>({ thresholds: read.recordOf(read.number) });
const range: Reader<ScoreCondition> = read.fields<ScoreCondition>({ min: read.number, max: read.number });

const condition: Reader<Condition> = read.variants<Condition>(
  { values: yesNo, thresholds: choice, min: range, max: range, threshold: yesNo },
  'must be an object with values (yes/no), thresholds (choice), or min and max (score)',
);

const agent: Reader<AgentTarget> = read.fields<AgentTarget>({ agent: read.name });
const step: Reader<StepTarget> = read.fields<StepTarget>({ step: read.name });
const model: Reader<RuntimeTarget> = read.fields<RuntimeTarget>({
  model: read.name,
  runtime: read.optional(read.name),
  effort: read.optional(read.text),
  approval: read.optional(read.name),
  fast: read.optional(read.flag),
});

const agentOrStep: Reader<RoutingTarget> = read.variants<RoutingTarget>(
  { agent, step },
  'must be "skip", or an object with an agent or a step',
);
const routingList: Reader<Rule<RoutingTarget>[]> = ruleList((json) => (json === 'skip' ? json : agentOrStep(json)));
const runtimeList: Reader<Rule<RuntimeTarget | StepTarget>[]> = ruleList(
  read.variants<RuntimeTarget | StepTarget>({ model, step }, 'must be an object with a model or a step'),
);
const fullFallback: Reader<RuntimeTarget> = read.variants(
  { model },
  "must be a model's name, or an object with a model",
);
const fallback: Reader<RuntimeTarget | string> = (json) => (typeof json === 'string' ? read.name : fullFallback)(json);
const rootOnly: Reader<undefined> = read.optional(read.refused('belongs to the first step only'));

const gate: Reader<Gate> = read.fields<Gate>({
  when: condition,
  onMatch: read.optional(read.name),
  onMiss: read.optional(read.name),
});

const CHAINS: { [Name in Use]: Reader<Omit<Extract<Chain, { use: Name }>, 'use'>> } = {
  channel: chain(gate, gate),
  shared_bot: routing(['default', 'skip']),
  repository: routing(['all', 'none']),
  runtime: chain(read.fields({ list: runtimeList, fallback }), read.fields({ list: runtimeList, fallback: rootOnly })),
};

/** Reads a spec's `use`, `decision`, `rules` and `steps` as written, and leaves its other fields to their owner. */
export function readChain(spec: unknown): Chain {
  const { use: given, decision, rules, steps }: JsonObject = read.object(spec);
  const use: Use = within(['use'], () => read.oneOf(USES)(given));
  const parsed: Chain = { use, ...CHAINS[use]({ decision, rules, steps }) } as Chain;

  for (const id of Object.keys(parsed.steps ?? {})) {
    if (id === ROOT) throw InvalidInput.at(['steps', id], 'is the id of the first step, so this one needs another');
    within(['steps', id], () => read.name(id));
  }
  return parsed;
}

type Steps<First, Further> = Step<First> & { steps?: Record<string, Step<Further>> };
type Routing<Otherwise> = { list: Rule<RoutingTarget>[]; otherwise?: Otherwise };

function chain<First, Further>(first: Reader<First>, further: Reader<Further>): Reader<Steps<First, Further>> {
  return read.fields<Steps<First, Further>>({
    decision: read.name,
    rules: first,
    steps: read.nullable(read.recordOf(read.fields<Step<Further>>({ decision: read.name, rules: further }))),
  });
}

function routing<const Word extends string>(words: Word[]): Reader<Steps<Routing<Word>, Routing<never>>> {
  return chain(
    read.fields<Routing<Word>>({ list: routingList, otherwise: read.optional(read.oneOf(words)) }),
    read.fields<Routing<never>>({ list: routingList, otherwise: rootOnly }),
  );
}

function ruleList<Then>(then: Reader<Then>): Reader<Rule<Then>[]> {
  // oxlint-disable-next-line unicorn/no-thenable -- the field has this name in a spec, and nothing here is awaited
  return read.listOf(read.fields<Rule<Then>>({ when: condition, then }));
}
