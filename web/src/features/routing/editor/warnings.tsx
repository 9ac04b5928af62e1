import { Alert } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentFacts } from '../../../../../src/workbench/bindings/uses/binding-use';
import { warningsOf } from '../../../../../src/workbench/bindings/uses/uses';
import { agentsOf, type Chain } from '../../../../../src/workbench/rules/chain';
import type { Resource } from '../../../resources/resources';
import type { Spec } from '../uses/console-use';
import { useWords, type Words } from '../words';
import { chainOf } from './draft';

/** The server's own warnings, worked out at each keystroke. */
export function Warnings({ spec, agents }: { spec: Spec; agents: readonly Resource<'agents'>[] }): ReactNode {
  const t: Words = useWords();
  const chain: Chain | undefined = chainOf(spec);
  const named: readonly string[] = spec.agents ?? (chain ? agentsOf(chain) : []);
  const facts: AgentFacts[] = agents
    .filter(({ metadata }) => named.includes(metadata.name))
    .map(({ metadata, spec: { daemon } }) => ({ name: metadata.name, isDeleted: false, isOnDaemon: Boolean(daemon) }));
  return [...warningsOf(spec, facts)].map(({ code, subject = '' }) => (
    <Alert key={code} role="status" color="yellow" p="sm" icon={<TriangleAlert />}>
      {t.warnings[code](subject)}
    </Alert>
  ));
}
