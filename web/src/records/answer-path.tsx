import { Alert, Badge, Group, Stack, Text, Timeline } from '@mantine/core';
import type { ReactNode } from 'react';
import type { UnavailableReason } from '../../../src/workbench/rules/result';
import type { Schemas } from '../api/client';
import { instructionsOf } from '../resources/answers';
import { LinkTo } from '../resources/links';
import { AnswerView } from '../ui/answer';
import { useWords, type Words } from './words';

type Evaluation = Schemas['EvaluationDto'];
type Step = Schemas['StepDto'];

/** Each step's answer: those that counted in the order of the path, then those that it did not reach. */
export function AnswerPath({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const { steps, path } = evaluation;
  const position = ({ step }: Step): number => (path.includes(step) ? path.indexOf(step) : path.length);
  const ordered: Step[] = steps.toSorted((one, other) => position(one) - position(other));
  return (
    <Timeline active={steps.filter(({ reached }) => reached).length - 1} bulletSize={22} lineWidth={2}>
      {ordered.map((step, index) => (
        <Timeline.Item key={step.step} bullet={<StepNumber number={index + 1} />}>
          <StepAnswer step={step} evaluation={evaluation} />
        </Timeline.Item>
      ))}
    </Timeline>
  );
}

export function StepNumber({ number }: { number: number }): ReactNode {
  return (
    <Text size="xs" fw={600}>
      {number}
    </Text>
  );
}

function StepAnswer({ step, evaluation }: { step: Step; evaluation: Evaluation }): ReactNode {
  const t: Words = useWords();
  const rules: number[] = evaluation.matched.filter((each) => each.step === step.step).map(({ rule }) => rule + 1);
  const wasMatched: boolean = step.reached && evaluation.binding !== null && step.answer !== undefined;
  return (
    <Stack gap={8}>
      <div>
        <Group gap="xs">
          <LinkTo kind="decision" name={step.decision} />
          {!step.reached && <Badge color="gray">{t.notReached}</Badge>}
          {wasMatched && rules.length === 0 && <Badge color="gray">{t.noRuleMatched}</Badge>}
          {rules.map((rule) => (
            <Badge key={rule} color="green">
              {t.ruleMatched(rule)}
            </Badge>
          ))}
        </Group>
        <Text size="xs" c="dimmed">
          {[t.version(step.version), step.model].filter(Boolean).join(' · ')}
        </Text>
      </div>
      {step.question && <Text lineClamp={4}>{instructionsOf(step.question)}</Text>}
      {step.answer && <AnswerView answer={step.answer} note={step.note} />}
      {!step.answer && step.reached && (
        <Alert color="yellow" p="xs" title={t.noAnswer[step.reason as UnavailableReason]}>
          {step.message}
        </Alert>
      )}
    </Stack>
  );
}
