import type { AgentTarget, RoutingTarget, Rule, Step, StepTarget } from './chain.js';
import type { ChoiceCondition, Condition, ScoreCondition, YesNoCondition } from './condition.js';
import * as read from './readers.js';
import type { JsonReader } from './readers.js';

const yesNo: JsonReader<YesNoCondition> = read.fields<YesNoCondition>({
  values: read.listOf(read.flag),
  threshold: read.optional(read.number),
});
const choice: JsonReader<ChoiceCondition> = read.fields<ChoiceCondition>({ thresholds: read.recordOf(read.number) });
const range: JsonReader<ScoreCondition> = read.fields<ScoreCondition>({ min: read.number, max: read.number });

export const readCondition: JsonReader<Condition> = read.variants<Condition>(
  { values: yesNo, thresholds: choice, min: range, max: range, threshold: yesNo },
  'must be an object with values (yes/no), thresholds (choice), or min and max (score)',
);

const agent: JsonReader<AgentTarget> = read.fields<AgentTarget>({ agent: read.name });
export const readStepTarget: JsonReader<StepTarget> = read.fields<StepTarget>({ step: read.name });

const agentOrStep: JsonReader<RoutingTarget> = read.variants<RoutingTarget>(
  { agent, step: readStepTarget },
  'must be "skip", or an object with an agent or a step',
);
const routingList: JsonReader<Rule<RoutingTarget>[]> = ruleList((json) => (json === 'skip' ? json : agentOrStep(json)));
export const rootOnly: JsonReader<undefined> = read.optional(read.refused('belongs to the first step only'));

type WrittenChain<First, Further> = Step<First> & { steps?: Record<string, Step<Further>> };
type Routing<Otherwise> = { list: Rule<RoutingTarget>[]; otherwise?: Otherwise };

export function chainReader<First, Further>(
  first: JsonReader<First>,
  further: JsonReader<Further>,
): JsonReader<WrittenChain<First, Further>> {
  return read.fields<WrittenChain<First, Further>>({
    decision: read.name,
    rules: first,
    steps: read.nullable(read.recordOf(read.fields<Step<Further>>({ decision: read.name, rules: further }))),
  });
}

/** For rules that choose agents. `words` are those that `otherwise` may be. */
export function routingReader<const Word extends string>(
  words: Word[],
): JsonReader<WrittenChain<Routing<Word>, Routing<never>>> {
  return chainReader(
    read.fields<Routing<Word>>({ list: routingList, otherwise: read.optional(read.oneOf(words)) }),
    read.fields<Routing<never>>({ list: routingList, otherwise: rootOnly }),
  );
}

export function ruleList<Then>(then: JsonReader<Then>): JsonReader<Rule<Then>[]> {
  // oxlint-disable-next-line unicorn/no-thenable -- the field has this name in a spec, and nothing here is awaited
  return read.listOf(read.fields<Rule<Then>>({ when: readCondition, then }));
}
