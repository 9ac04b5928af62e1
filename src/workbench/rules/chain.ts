import type { FieldPath } from '../../platform/errors/invalid-input.js';
import type { Condition } from './condition.js';

export const ROOT: string = 'root';
export const USES: readonly Use[] = ['channel', 'shared_bot', 'repository', 'runtime'];
export type Use = Chain['use'];

/** A setting that is left out comes from the agent; an empty `effort` or `fast: false` overrides it. */
export interface RuntimeTarget {
  readonly model: string;
  readonly runtime?: string;
  readonly effort?: string;
  readonly approval?: string;
  readonly fast?: boolean;
}

export type StepTarget = { readonly step: string };
export type AgentTarget = { readonly agent: string };
export type RoutingTarget = AgentTarget | StepTarget | 'skip';
export type Target = RoutingTarget | RuntimeTarget;

export interface Rule<Then> {
  readonly when: Condition;
  readonly then: Then;
}

export interface RuleList<Then> {
  readonly list: readonly Rule<Then>[];
}

/** A channel's one condition. `onMatch` and `onMiss` each name a further step. */
export interface Gate {
  readonly when: Condition;
  readonly onMatch?: string;
  readonly onMiss?: string;
}

export interface Step<Rules = Gate | RuleList<Target>> {
  readonly decision: string;
  readonly rules: Rules;
}

/** The first step, which also says what happens when no rule matches, and the further steps by id. */
interface ChainOf<Name, Rules, LastResort = unknown> extends Step<Rules & LastResort> {
  readonly use: Name;
  readonly steps?: Readonly<Record<string, Step<Rules>>>;
}

export type ChannelChain = ChainOf<'channel', Gate>;
export type SharedBotChain = ChainOf<'shared_bot', RuleList<RoutingTarget>, { otherwise?: 'default' | 'skip' }>;
export type RepositoryChain = ChainOf<'repository', RuleList<RoutingTarget>, { otherwise?: 'all' | 'none' }>;
export type RuntimeChain = ChainOf<
  'runtime',
  RuleList<RuntimeTarget | StepTarget>,
  { fallback: RuntimeTarget | string }
>;

/** Plain JSON, exactly as a binding's spec holds it. */
export type Chain = ChannelChain | SharedBotChain | RepositoryChain | RuntimeChain;

/** Something in a chain, and the field that holds it. */
export type Located<Value> = [value: Value, path: FieldPath];

/** Every step by id, the root first. */
export function stepsOf({ decision, rules, steps = {} }: Chain): Map<string, Step> {
  return new Map<string, Step>([[ROOT, { decision, rules }], ...Object.entries<Step>(steps)]);
}

export function pathOf(id: string): FieldPath {
  return id === ROOT ? [] : ['steps', id];
}

export function conditionsOf(id: string, { rules }: Step): Located<Condition>[] {
  const path: FieldPath = [...pathOf(id), 'rules'];
  if ('when' in rules) return [[rules.when, [...path, 'when']]];
  return rules.list.map(({ when }, index) => [when, [...path, 'list', index, 'when']]);
}

export function conditionsByStep(chain: Chain): Record<string, Condition[]> {
  return Object.fromEntries(
    [...stepsOf(chain)].map(([id, step]) => [id, conditionsOf(id, step).map(([when]) => when)]),
  );
}

/** The agents or further steps that one step names. */
export function referencesOf(kind: 'agent' | 'step', id: string, { rules }: Step): Located<string>[] {
  const path: FieldPath = [...pathOf(id), 'rules'];
  const fields: Located<string | undefined>[] =
    'list' in rules
      ? rules.list.map(({ then }, index) => [nameIn(then, kind), [...path, 'list', index, 'then', kind]])
      : (['onMatch', 'onMiss'] as const).map((key) => [kind === 'step' ? rules[key] : undefined, [...path, key]]);
  return fields.filter((field): field is Located<string> => field[0] !== undefined);
}

export function nameIn(target: Target, kind: 'agent' | 'step'): string | undefined {
  return target === 'skip' ? undefined : (target as Partial<AgentTarget & StepTarget>)[kind];
}

/** Each agent that some rule names, once. */
export function agentsOf(chain: Chain): string[] {
  const named: Located<string>[] = [...stepsOf(chain)].flatMap(([id, step]) => referencesOf('agent', id, step));
  return [...new Set(named.map(([agent]) => agent))];
}

export function fallbackOf({ rules: { fallback } }: RuntimeChain): RuntimeTarget {
  return typeof fallback === 'string' ? { model: fallback } : fallback;
}
