import { isDeepStrictEqual } from 'node:util';
import type { Verdict } from '../../workbench/rules/verdict.js';
import type { AgentChangeDto, ChangesDto, EffectDto } from './live.dto.js';

export type Agreement = 'same' | 'different' | 'unanswered';

export interface Compared {
  readonly status: Agreement;
  readonly live: EffectDto;
  readonly candidate: EffectDto;
}

/** Two verdicts agree when the same agents get the event, on the same runtime, whichever rule said so. */
export function compareVerdicts(liveVerdict: Verdict, candidateVerdict: Verdict): Compared {
  const [live, candidate] = [effectOf(liveVerdict), effectOf(candidateVerdict)];
  if (liveVerdict.failure ?? candidateVerdict.failure) return { status: 'unanswered', live, candidate };
  const isSame: boolean =
    isDeepStrictEqual(live.agents.toSorted(), candidate.agents.toSorted()) &&
    isDeepStrictEqual(live.runtime, candidate.runtime);
  return { status: isSame ? 'same' : 'different', live, candidate };
}

export function changesIn(all: readonly Compared[]): Readonly<ChangesDto> {
  const withStatus = (wanted: Agreement): Compared[] => all.filter(({ status }) => status === wanted);
  const agents: Map<string, AgentChangeDto> = new Map();
  const changeOf = (agent: string): AgentChangeDto =>
    agents.get(agent) ?? agents.set(agent, { agent, gained: 0, lost: 0 }).get(agent)!;
  for (const { live, candidate } of withStatus('different')) {
    for (const agent of candidate.agents) if (!live.agents.includes(agent)) changeOf(agent).gained++;
    for (const agent of live.agents) if (!candidate.agents.includes(agent)) changeOf(agent).lost++;
  }
  return {
    same: withStatus('same').length,
    different: withStatus('different').length,
    unanswered: withStatus('unanswered').length,
    agents: [...agents.values()].sort((one, other) => one.agent.localeCompare(other.agent)),
  };
}

function effectOf({ outcome, reason, agents, runtime }: Verdict): EffectDto {
  return { outcome, reason, agents, runtime };
}
