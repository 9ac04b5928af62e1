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

export function DriftSection({ decision, fit, answeredBy, shift, flags }: Schemas['StepDriftDto']): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  return (
    <Section title={`${t.drift} · ${decision}`} actions={<DriftBadges flags={flags} />}>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Stack gap="sm">
          <Facts
            facts={[
              [t.fittedThreshold, fit ? t.fitted(fit.threshold, promiseInWords(fit.promise, t)) : t.notFitted],
              [
                t.fittedOn,
                fit && (
                  <LinkTo kind="experiment" name={fit.experimentId}>
                    {`${t.experiment(fit.experimentId)} · ${t.versionOf(fit.version)} · ${fit.model}`}
                  </LinkTo>
                ),
              ],
              [t.updated, fit && `${time(fit.appliedAt)} · ${fit.appliedBy}`],
              [t.answeredBy, answeredBy],
            ]}
          />
          {flags.length > 0 && (
            <Alert color="yellow" p="sm" title={t.driftAdvice}>
              {flags.map(({ kind, message }) => (
                <Text key={kind}>{message}</Text>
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
