import { Paper, SimpleGrid, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CheckCheck, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { useFormats } from '../../../language/formats';
import { answerName } from '../../../resources/answers';
import { Empty } from '../../../ui/empty';
import { Figures } from '../../../ui/figures';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { DataTable } from '../../../ui/table';
import { RowLabel } from '../datasets/row-label';
import { useWords, type Words } from '../words';
import { ConfusionMatrix } from './confusion-matrix';
import { useOpenExperiment } from './open-experiment';
import { ReliabilityDiagram } from './reliability-diagram';

type Report = Schemas['ReportDto'];

/** A confusion matrix of more answers takes the whole width. */
const ANSWERS_IN_HALF_WIDTH: number = 4;

export function ReportTab(): ReactNode {
  const t: Words = useWords();
  const { key, path, question, labels, refetchInterval } = useOpenExperiment();
  const query: UseQueryResult<Report> = useApi(
    [...key, 'report'],
    () => api.GET('/api/v1/namespaces/{namespace}/experiments/{id}/report', { params: { path } }),
    { refetchInterval },
  );
  return (
    <Loaded query={query}>
      {(report) =>
        report.scored === 0 ? (
          <Paper>
            {labels.type === question.type ? (
              <Empty icon={Hourglass} title={refetchInterval ? t.waiting : t.nothingScored} />
            ) : (
              <Empty title={t.noAccuracy} description={t.noAccuracyHint} />
            )}
          </Paper>
        ) : (
          <>
            <Headline report={report} />
            <SimpleGrid cols={{ base: 1, lg: report.answers.length > ANSWERS_IN_HALF_WIDTH ? 1 : 2 }} spacing="lg">
              <Section title={t.reliability} description={t.reliabilityHint}>
                {report.reliability.length > 0 ? (
                  <ReliabilityDiagram bins={report.reliability} />
                ) : (
                  <Empty title={t.noProbabilities} />
                )}
              </Section>
              <Section title={t.confusion} description={t.confusionHint}>
                <ConfusionMatrix report={report} question={question} />
              </Section>
            </SimpleGrid>
            <Mistakes report={report} />
          </>
        )
      }
    </Loaded>
  );
}

function Headline({ report }: { report: Report }): ReactNode {
  const t: Words = useWords();
  const { percent, number, dollars } = useFormats();
  const { accuracy, accuracyInterval, scored, brier, calibrationError, meanError, bias, latencyMs, costPerThousand } =
    report;
  const { refused, unavailable, examples } = report.experiment.progress;
  const apart: string[] = (
    [
      [t.rowStates.refused, refused],
      [t.rowStates.unavailable, unavailable],
      [t.rowStates.example, examples],
    ] as const
  ).flatMap(([label, rows]) => (rows > 0 ? `${label}: ${number(rows)}` : []));
  return (
    <Paper p="md">
      <Figures
        figures={[
          {
            label: t.accuracy,
            value: percent(accuracy!),
            note: t.interval(percent(accuracyInterval!.low), percent(accuracyInterval!.high)),
          },
          { label: t.rowStates.answered, value: number(scored), note: apart.join(' · ') },
          meanError !== null && { label: t.meanError, value: number(meanError), note: t.bias(number(bias!)) },
          brier !== null && { label: t.brier, value: brier.toFixed(3), note: t.lowerIsBetter },
          calibrationError !== null && {
            label: t.calibrationError,
            value: percent(calibrationError),
            note: t.lowerIsBetter,
          },
          latencyMs !== null && {
            label: t.latency,
            value: `${number(latencyMs.median)} ms`,
            note: t.p95(number(latencyMs.p95)),
          },
          { label: t.costPerThousand, value: costPerThousand === null ? t.unknown : dollars(costPerThousand) },
        ]}
      />
      {report.repeats > 0 && (
        <Text size="xs" c="dimmed" mt="sm">
          {t.reportRepeats(number(report.repeats))}
        </Text>
      )}
      {report.chosen > 0 && (
        <Text size="xs" c="dimmed" mt="sm">
          {t.reportChosen(number(report.chosen))}
        </Text>
      )}
    </Paper>
  );
}

function Mistakes({ report: { mistakes, experiment } }: { report: Report }): ReactNode {
  const t: Words = useWords();
  const { percent } = useFormats();
  const { question } = useOpenExperiment();
  return (
    <Section title={t.mistakes} description={t.mistakesHint} flush>
      <DataTable
        label={t.mistakes}
        rows={mistakes}
        rowKey={({ id }) => id}
        empty={<Empty icon={CheckCheck} title={t.noMistakes} />}
        columns={[
          {
            title: t.text,
            cell: ({ text }) => (
              <Text lineClamp={3} miw={96}>
                {text}
              </Text>
            ),
          },
          {
            title: t.answer,
            cell: ({ given, certainty }) => (
              <Text style={{ overflowWrap: 'anywhere' }}>
                {answerName(given, question, t)}{' '}
                <Text span c="dimmed" style={{ whiteSpace: 'nowrap' }}>
                  {certainty !== null && percent(certainty)}
                </Text>
              </Text>
            ),
          },
          { title: t.label, cell: (row) => <RowLabel dataset={experiment.dataset} labels={question} row={row} /> },
        ]}
      />
    </Section>
  );
}
