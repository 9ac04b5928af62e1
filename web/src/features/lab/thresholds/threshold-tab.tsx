import { Box, type ComboboxItem, MultiSelect, Paper, Select, Stack } from '@mantine/core';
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
import { CheckSection } from './check-section';
import { Curve } from './curve';
import { FitSection } from './fit-section';
import { balancedPoint, type Point, pointAt, pointOfFit } from './points';

type Fit = Schemas['ThresholdDto'];

/** A fit that was asked for, a point that was picked on the curve, or nothing after a fit that was refused. */
interface Choice {
  readonly fit?: Fit;
  readonly picked?: number;
}

export function ThresholdTab(): ReactNode {
  const t: Words = useWords();
  const { key, path, question, refetchInterval } = useOpenExperiment();
  const all: string[] = answersOf(question);
  const [answers, setAnswers] = useState(question.type === 'score' ? all.slice(-1) : all.slice(0, 1));
  const [choice, choose] = useState<Choice>();
  const query: UseQueryResult<Schemas['CurveDto']> = useApi(
    [...key, 'curve', answers],
    () => api.POST('/api/v1/namespaces/{namespace}/experiments/{id}/curve', { params: { path }, body: { answers } }),
    // The last curve stays while the next loads, and with it what has been typed beside it.
    { refetchInterval, placeholderData: (previous) => previous },
  );
  const changeAnswers = (changed: string[]): void => {
    setAnswers(changed);
    choose(undefined);
  };
  return (
    <>
      <AnswersInput answers={answers} onChange={changeAnswers} />
      <Loaded query={query}>
        {(curve) =>
          curve.wanted > 0 ? (
            <Box inert={query.isPlaceholderData && curve.answers.join() !== answers.join()}>
              <Tuner curve={curve} choice={choice} onChoose={choose} />
            </Box>
          ) : (
            <Paper>
              <Empty title={curve.rows > 0 ? t.noWanted : refetchInterval ? t.waiting : t.nothingScored} />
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

interface TunerProps {
  readonly curve: Schemas['CurveDto'];
  /** Undefined until the user has made one. */
  readonly choice: Choice | undefined;
  readonly onChoose: (choice: Choice) => void;
}

function Tuner({ curve: { points, answers, side }, choice, onChoose }: TunerProps): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { percent, number } = useFormats();
  const { fit, picked }: Choice = choice ?? {};
  const isFitted: boolean = fit?.status === 'fitted';
  const point: Point = isFitted
    ? pointOfFit(fit!)
    : picked === undefined
      ? balancedPoint(points)
      : pointAt(points, picked);
  const { threshold, precision, recall, matched, skipped } = point;
  // After a fit that found nothing, any number would look like its result.
  const isOffered: boolean = choice === undefined || isFitted || picked !== undefined;
  return (
    <Columns
      aside={
        <>
          <FitSection answers={answers} fit={fit} onFit={(found) => onChoose({ fit: found })} />
          {can('update') && isOffered && (
            <ApplySection answers={answers} threshold={threshold} promise={fit?.promise} />
          )}
          <CheckSection key={answers.join()} answers={answers} />
        </>
      }
    >
      <Section title={t.curve} description={t.curveHint}>
        <Stack gap="sm">
          <Figures
            figures={[
              { label: t.threshold, value: threshold, note: t.sides[side] },
              {
                label: t.precision,
                value: percent(precision),
                note: t.wronglyMatched(number(Math.round(matched * (1 - precision)))),
              },
              { label: t.recall, value: percent(recall!), note: t.missed(number(skipped)) },
            ]}
          />
          <Curve points={points} chosen={point} onChoose={(next) => onChoose({ picked: next.threshold })} />
        </Stack>
      </Section>
    </Columns>
  );
}
