import '@mantine/charts/styles.css';
import { BarChart } from '@mantine/charts';
import { Alert, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { LinkTo } from '../../../resources/links';
import { Facts } from '../../../ui/figures';
import { Section } from '../../../ui/section';
import { promiseInWords } from '../thresholds/promise';
import { useWords, type Words } from '../words';
import { DriftBadges } from './drift-badges';

export function DriftSection({ decision, fit, answeredBy, shift, matches, flags }: Schemas['StepDriftDto']): ReactNode {
  const t: Words = useWords();
  const { time, percents } = useFormats();
  return (
    <Section title={`${t.drift} · ${decision}`} actions={<DriftBadges flags={flags} />}>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Stack gap="sm">
          <Facts
            facts={[
              [t.fittedThreshold, fit ? describeFit(fit, t) : t.notFitted],
              [t.fittedOn, fit && <FittedOn {...fit} />],
              [t.updated, fit && `${time(fit.appliedAt)} · ${fit.appliedBy}`],
              [t.answeredBy, answeredBy],
              [t.matching, matches && t.matchingNow(...(percents(matches.now, matches.before) as [string, string]))],
            ]}
          />
          {flags.length > 0 && (
            <Alert color="yellow" p="sm" title={t.driftAdvice}>
              {flags.map(({ kind }) => (
                <Text key={kind}>{t.driftCauses[kind]}</Text>
              ))}
            </Alert>
          )}
        </Stack>
        {shift ? (
          <ShiftChart {...shift} />
        ) : (
          <Text c="dimmed" py={4}>
            {t.tooFewAnswers}
          </Text>
        )}
      </SimpleGrid>
    </Section>
  );
}

function describeFit({ threshold, promise, withdrawn }: Schemas['FitDto'], t: Words): string {
  return withdrawn ? t.fittedNoPromise(threshold) : t.fitted(threshold, promiseInWords(promise, t));
}

function FittedOn({ experimentId, experimentDeleted, version, model, answeredBy }: Schemas['FitDto']): ReactNode {
  const t: Words = useWords();
  const name: string = [t.experiment(experimentId), t.versionOf(version), model, ...answeredBy].join(' · ');
  return experimentDeleted ? (
    t.deletedSince(name)
  ) : (
    <LinkTo kind="experiment" name={experimentId}>
      {name}
    </LinkTo>
  );
}

function ShiftChart({ buckets, distance, hasShifted }: Schemas['ShiftDto']): ReactNode {
  const t: Words = useWords();
  const { percent } = useFormats();
  const total = (side: 'before' | 'now'): number => buckets.reduce((sum, bucket) => sum + bucket[side], 0);
  return (
    <div>
      <Text py={4}>
        {t.moved(percent(distance))} {!hasShifted && t.notEnough}
      </Text>
      <BarChart
        h={220}
        data={buckets.map(({ bucket, before, now }) => ({
          bucket,
          before: before / total('before'),
          now: now / total('now'),
        }))}
        dataKey="bucket"
        series={[
          { name: 'before', label: t.before, color: 'gray.5' },
          { name: 'now', label: t.now, color: 'indigo.5' },
        ]}
        valueFormatter={percent}
        withLegend
        tickLine="none"
      />
    </div>
  );
}
