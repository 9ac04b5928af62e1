import { SegmentedControl, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Figures } from '../../ui/figures';
import { optionsOf, useFilter } from '../../ui/filter';
import { Loaded } from '../../ui/loaded';
import { Section } from '../../ui/section';
import { Charts } from './charts';
import { useWords, type Words } from './words';

type Period = keyof Words['periods'];

/** Rounded down, so that where the offset holds a half hour, each day still starts on its own date. */
const UTC_OFFSET: number = Math.floor(-new Date().getTimezoneOffset() / 60);

export function TrafficSection(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const [wanted = '', setPeriod] = useFilter('period');
  const period: Period = Object.hasOwn(t.periods, wanted) ? (wanted as Period) : 'week';
  const load = (): Promise<{ data?: Schemas['TotalsDto'] }> =>
    api.GET('/api/v1/namespaces/{namespace}/overview/totals', {
      params: { path: { namespace }, query: { period, utcOffset: UTC_OFFSET } },
    });
  return (
    <Section
      title={t.traffic}
      description={t.trafficHint}
      actions={
        <SegmentedControl
          size="xs"
          aria-label={t.period}
          data={optionsOf(t.periods)}
          value={period}
          onChange={setPeriod}
        />
      }
    >
      <Loaded query={useApi(['totals', namespace, period], load, { refetchInterval: 30_000 })}>
        {({ whole, spans }) =>
          whole.evaluations === 0 ? (
            <Empty title={t.noTraffic} description={t.noTrafficHint} />
          ) : (
            <Stack gap="lg">
              <Headlines {...whole} />
              <Charts spans={spans} isByHour={period === 'day'} utcOffset={UTC_OFFSET} />
            </Stack>
          )
        }
      </Loaded>
    </Section>
  );
}

function Headlines({ evaluations, outcomes, medianMs, p95Ms, cost, unpriced }: Schemas['SpanTotalsDto']): ReactNode {
  const t: Words = useWords();
  const { number, percent, dollars } = useFormats();
  const { unavailable = 0 } = outcomes;
  return (
    <Figures
      figures={[
        { label: t.evaluations, value: number(evaluations) },
        { label: t.unanswered, value: number(unavailable), note: percent(unavailable / evaluations) },
        medianMs !== null && {
          label: t.medianLatency,
          value: `${number(medianMs)} ms`,
          note: `${t.p95} ${number(p95Ms!)} ms`,
        },
        {
          label: t.cost,
          value: cost === 0 && unpriced > 0 ? t.unknown : dollars(cost),
          note: unpriced > 0 ? t.unpriced(number(unpriced)) : undefined,
        },
      ]}
    />
  );
}
