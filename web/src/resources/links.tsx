import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

const under =
  (section: string) =>
  (name: string | number): string =>
    `${section}/${encodeURIComponent(name)}`;

type Linked =
  'binding' | 'call' | 'decision' | 'dataset' | 'evaluation' | 'experiment' | 'question' | 'story' | 'watch';

export const addressOf: Readonly<Record<Linked, (name: string | number) => string>> = {
  binding: under('/routing/bindings'),
  call: under('/apps/calls'),
  question: under('/apps/questions'),
  decision: under('/decisions'),
  dataset: under('/lab/datasets'),
  evaluation: under('/evaluations'),
  experiment: under('/lab/experiments'),
  story: under('/routing/events'),
  watch: under('/lab/live'),
};

interface LinkToProps {
  readonly kind: Linked;
  readonly name: string | number;
  readonly children?: ReactNode;
}

export function LinkTo({ kind, name, children }: LinkToProps): ReactNode {
  return (
    <Anchor component={Link} to={addressOf[kind](name)} fw={500} display="block" w="fit-content" maw="100%">
      {children ?? name}
    </Anchor>
  );
}
