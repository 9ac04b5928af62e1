import { Chip, Group, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { Empty } from '../../ui/empty';
import { ExportButton } from '../../ui/export-button';
import { useFilter } from '../../ui/filter';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { PagedTable } from '../../ui/table';
import { useWords, type Words } from './words';

type Cost = Schemas['CostDto'];
type Dimension = keyof Words['dimensions'];

const DIMENSIONS: readonly Dimension[] = ['team', 'app', 'model'];

export function Costs(): ReactNode {
  const t: Words = useWords();
  const { number, dollars } = useFormats();
  const [firstOfMonth] = useState(() => `${new Date().toISOString().slice(0, 7)}-01`);
  const [from = firstOfMonth, setFrom] = useFilter('from');
  const [to, setTo] = useFilter('to');
  const [by = DIMENSIONS.join(), setBy] = useFilter('by');
  const query: { from: string; to?: string; by: string } = { from, to, by };
  const load = (page: { page?: number; limit: number }): Promise<{ data?: Schemas['CostReportDto'] }> =>
    api.GET('/api/admin/costs', { params: { query: { ...query, ...page } } });
  const { data: whole } = useApi(['costs', query], () => load({ limit: 1 }));
  const chosen: Dimension[] = DIMENSIONS.filter((dimension) => by.includes(dimension));
  const namesOf = ({ team, user, app, model }: Cost): string[] =>
    chosen.map((dimension) => ({ team: team ?? `${t.personal} · ${user}`, app, model })[dimension] ?? '–');
  return (
    <>
      <Group align="flex-end" gap="sm">
        <TextInput
          type="date"
          label={t.firstDay}
          value={from}
          onChange={({ target }) => setFrom(target.value || null)}
        />
        <TextInput
          type="date"
          label={t.lastDay}
          value={to ?? ''}
          onChange={({ target }) => setTo(target.value || null)}
        />
        <Chip.Group multiple value={chosen} onChange={(next) => next.length > 0 && setBy(next.join())}>
          <Group gap="xs" pb={4} role="group" aria-label={t.sumBy}>
            {DIMENSIONS.map((dimension) => (
              <Chip key={dimension} value={dimension} variant="outline">
                {t.dimensions[dimension]}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      </Group>
      <Section
        title={t.costs}
        description={whole && t.costsHint(dollars(whole.cost))}
        actions={
          <ExportButton
            name={`costs-${from}`}
            load={() => api.GET('/api/admin/costs/export', { params: { query }, parseAs: 'blob' })}
          />
        }
        flush
      >
        <PagedTable<Cost>
          label={t.costs}
          queryKey={['costs', query]}
          load={load}
          rowKey={({ team, user, app, catalogId }) => JSON.stringify([team, user, app, catalogId])}
          empty={<Empty title={t.noCosts} />}
          columns={[
            {
              title: chosen.map((dimension) => t.dimensions[dimension]).join(' / '),
              cell: (cost) => <Named name={namesOf(cost)[0]!} detail={namesOf(cost).slice(1).join(' / ')} />,
            },
            { title: t.calls, right: true, cell: ({ calls }) => number(calls) },
            { title: t.failedCalls, right: true, wide: true, cell: ({ failures }) => number(failures) },
            { title: t.cost, right: true, cell: ({ cost }) => dollars(cost) },
            { title: t.charged, right: true, wide: true, cell: ({ charged }) => dollars(charged) },
          ]}
        />
      </Section>
    </>
  );
}
