import { Divider, Group, Pagination, Stack, Text } from '@mantine/core';
import { ArrowRight } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { Schemas } from '../api/client';
import { useFormats } from '../language/formats';
import { LinkTo } from '../resources/links';
import { Figures } from '../ui/figures';
import { Chosen } from './effect';
import { useWords, type Words } from './words';

const DIFFERENCES_ON_PAGE: number = 10;

/** A replay's totals, and each event that it would change. */
export function ReplayResult({ items, ...totals }: Schemas['ReplayDto']): ReactNode {
  const t: Words = useWords();
  const [page, turnTo] = useState(1);
  const pages: number = Math.ceil(items.length / DIFFERENCES_ON_PAGE);
  return (
    <>
      <ChangeTotals {...totals} />
      {items.slice((page - 1) * DIFFERENCES_ON_PAGE, page * DIFFERENCES_ON_PAGE).map((difference) => (
        <Fragment key={difference.evaluationId}>
          <Divider color="var(--line-colour)" />
          <Difference {...difference} />
        </Fragment>
      ))}
      {pages > 1 && (
        <Pagination
          size="sm"
          total={pages}
          value={page}
          onChange={turnTo}
          withControls={false}
          data-repeatable
          getItemProps={(number) => ({ 'aria-label': t.page(number) })}
        />
      )}
    </>
  );
}

/** How a replay's or a shadow's outcomes differ from the live ones. */
export function ChangeTotals({ same, different, unanswered, agents }: Omit<Schemas['ReplayDto'], 'items'>): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  return (
    <Stack gap="xs">
      <Figures
        figures={[
          { label: t.different, value: number(different) },
          { label: t.same, value: number(same) },
          { label: t.unanswered, value: number(unanswered) },
        ]}
      />
      {agents.map(({ agent, gained, lost }) => (
        <Group key={agent} gap="xs">
          <Chosen agents={[agent]} />
          <Text>{[gained > 0 && t.gained(gained), lost > 0 && t.lost(lost)].filter(Boolean).join(' · ')}</Text>
        </Group>
      ))}
    </Stack>
  );
}

export function Difference({ evaluationId, title, live, candidate }: Schemas['DifferenceDto']): ReactNode {
  const t: Words = useWords();
  return (
    <Stack gap={4}>
      <LinkTo kind="evaluation" name={evaluationId}>
        {title ?? t.noText}
      </LinkTo>
      <Group gap={6}>
        <Chosen {...live} />
        <ArrowRight role="img" aria-label={t.becomes} />
        <Chosen {...candidate} />
      </Group>
    </Stack>
  );
}
