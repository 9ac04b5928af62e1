import { routingReader } from '../../rules/chain-reader.js';
import type { RepositoryChain } from '../../rules/chain.js';
import type { Situation } from '../../rules/situation.js';
import { tooManyInChain } from '../../rules/structure.js';
import { type Verdict, verdictOf } from '../../rules/verdict.js';
import { namedAgents, type Walk } from '../../rules/walk.js';
import { type AgentFacts, type BindingSpec, type BindingUse, deletedAmong, skipped } from './binding-use.js';
import { repositoryPlace } from './places.js';
import type { Warning } from './warning.js';

/** Each event of a repository's issues or pull requests goes to any number of its watchers. */
export const REPOSITORY: BindingUse<RepositoryChain> = {
  requiredFields: ['connector', 'repository', 'events'],
  optionalFields: ['agents', 'authors', 'paused'],
  carries: 'repositories',
  readRules: routingReader(['all', 'none']),
  ruleCountProblems: tooManyInChain,

  *warnings({ repository = '', authors = [] }: BindingSpec, agents: readonly AgentFacts[]): Generator<Warning> {
    if (repository.replace(/\/\*$/, '').includes('*')) yield { code: 'misplaced_star', subject: repository };
    if (authors.length > 0 && !agents.some(({ isOnDaemon }) => isOnDaemon)) yield { code: 'authors_unused' };
  },

  places: ({ events, repository }, connectorId) => [repositoryPlace(connectorId, events!, repository!)],
  placeInWords: 'these events of this repository',

  situationOf: (_spec, agents, { isTrusted }) => ({
    candidates: agents.filter(({ isOnDaemon }) => isTrusted || !isOnDaemon).map(({ name }) => name),
    down: deletedAmong(agents),
  }),

  screen(situation: Situation): Verdict | undefined {
    const { status, candidates = [] } = situation;
    if (candidates.length === 0) return verdictOf(situation, 'blocked', 'no_candidates');
    if (status === 'paused') return verdictOf(situation, 'bypassed', status, { agents: candidates });
    return status === 'ready' ? undefined : verdictOf(situation, 'blocked', status);
  },

  follows: 'every match',

  conclude(situation: Situation, { rules }: RepositoryChain, found: Walk): Verdict {
    const { candidates = [] } = situation;
    const named: string[] = namedAgents(found);
    const chosen: string[] = named.filter((agent) => candidates.includes(agent));
    const added: readonly string[] = found.missed && rules.otherwise === 'all' ? candidates : [];
    if (chosen.length > 0) return verdictOf(situation, 'matched', 'rule_matched', { agents: [...chosen, ...added] });
    if (added.length > 0) return verdictOf(situation, 'matched', 'otherwise', { agents: added });
    return named.length > 0 ? verdictOf(situation, 'skipped', 'not_a_candidate') : skipped(situation, found);
  },

  withoutAnswer: ({ candidates }) => ({ agents: candidates }),
};
