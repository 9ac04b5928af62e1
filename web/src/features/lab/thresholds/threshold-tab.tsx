import { type ComboboxItem, MultiSelect, Paper, Select, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { useFormats } from '../../../language/formats';
import { answerName, answersOf } from '../../../resources/answers';
import { useSession } from '../../../session/session';
import { Columns } from '../../../ui/columns';
import { Empty } from '../../../ui/empty';
import { Figures } from '../../../ui/figures';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { useOpenExperiment } from '../experiments/open-experiment';
import { useWords, type Words } from '../words';
import { ApplySection } from './apply-section';
import { Curve } from './curve';
import { FitSection } from './fit-section';
import { balancedPoint, type Point, pointOfFit } from './points';

type Fit = Schemas['ThresholdDto'];

export function ThresholdTab(): ReactNode {
  const t: Words = useWords();
  const { key, path, question, refetchInterval } = useOpenExperiment();
  const all: string[] = answersOf(question);
  const [answers, setAnswers] = useState(question.type === 'score' ? all.slice(-1) : all.slice(0, 1));
  const query: UseQueryResult<Schemas['CurveDto']> = useApi(
    [...key, 'curve', answers],
    () => api.POST('/api/v1/namespaces/{namespace}/experiments/{id}/curve', { params: { path }, body: { answers } }),
    { refetchInterval },
  );
  return (
    <>
      <AnswersInput answers={answers} onChange={setAnswers} />
      <Loaded query={query}>
        {(curve) =>
          curve.wanted > 0 ? (
            // A choice made on other rows, or for other answers, is not on this curve.
            <Tuner key={JSON.stringify([answers, curve.rows, curve.wanted])} curve={curve} />
          ) : (
            <Paper>
              <Empty title={curve.rows === 0 ? t.waiting : t.noWanted} />
            </Paper>
          )
        }
      </Loaded>
    </>
  );
}

function AnswersInput({ answers, onChange }: { answers: string[]; onChange: (answers: string[]) => void }): ReactNode {
  const t: Words = useWords();
  const { question } = useOpenExperiment();
  const all: string[] = answersOf(question);
  if (question.type === 'choice') {
    return (
      <MultiSelect
        label={t.matchWhen}
        maw={420}
        data={all}
        value={answers}
        onChange={(next) => next.length > 0 && onChange(next)}
      />
    );
  }
  const nameOf = (answer: string): string => answerName(answer, question, t);
  const choices: ComboboxItem[] =
    question.type === 'noul'
      ? all.map((answer) => ({ value: answer, label: nameOf(answer) }))
      : [
          ...all
            .slice(1)
            .map((level) => ({ value: all.slice(Number(level)).join(), label: t.andAbove(nameOf(level)) })),
          ...all
            .slice(0, -1)
            .map((level) => ({ value: all.slice(0, Number(level) + 1).join(), label: t.andBelow(nameOf(level)) })),
        ];
  return (
    <Select
      label={t.matchWhen}
      maw={question.type === 'noul' ? 200 : 420}
      data={choices}
      value={answers.join()}
      onChange={(value) => onChange(value!.split(','))}
    />
  );
}

function Tuner({ curve: { points, answers, side, wanted } }: { curve: Schemas['CurveDto'] }): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { percent, number } = useFormats();
  const [{ point, fit }, choose] = useState<{ point: Point; fit?: Fit }>(() => ({ point: balancedPoint(points) }));
  const { threshold, precision, recall, matched, skipped } = point;
  return (
    <Columns
      aside={
        <>
          <FitSection
            answers={answers}
            fit={fit}
            onFit={(found) => choose({ point: found.threshold === null ? point : pointOfFit(found), fit: found })}
          />
          {can('update') && (
            <ApplySection
              answers={answers}
              threshold={threshold}
              promise={fit?.status === 'fitted' ? fit.promise : undefined}
            />
          )}
        </>
      }
    >
      <Section title={t.curve} description={t.curveHint}>
        <Stack gap="sm">
          <Figures
            figures={[
              { label: t.threshold, value: Number(threshold.toFixed(4)), note: t.sides[side] },
              {
                label: t.precision,
                value: percent(precision),
                note: t.wronglyMatched(number(matched - (wanted - skipped))),
              },
              { label: t.recall, value: percent(recall!), note: t.missed(number(skipped)) },
            ]}
          />
          <Curve points={points} chosen={point} onChoose={(next) => choose({ point: next })} />
        </Stack>
      </Section>
    </Columns>
  );
}
