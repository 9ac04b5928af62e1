import { Alert, Badge, Group, Stack, Text, Timeline } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Condition, UsableAnswer } from '../../../src/workbench/rules/condition';
import type { UnavailableReason } from '../../../src/workbench/rules/result';
import type { Schemas } from '../api/client';
import { instructionsOf } from '../resources/answers';
import { LinkTo } from '../resources/links';
import { AnswerView } from '../ui/answer';
import { Conditions } from './conditions';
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
  const isUsable: boolean = step.answer !== undefined && step.answer.type !== 'refusal';
  // When a chain fails, what its other steps matched is dropped, which is not to say that nothing did.
  const wasDropped: boolean = step.reached && isUsable && evaluation.reason === 'unavailable';
  const wasMatched: boolean = step.reached && isUsable && !wasDropped && evaluation.binding !== null;
  return (
    <Stack gap={8}>
      <div>
        <Group gap="xs">
          {step.isDeleted ? (
            <Text fw={500} miw={0}>
              {step.decision}
            </Text>
          ) : (
            <LinkTo kind="decision" name={step.decision} />
          )}
          {step.isDeleted && <Badge color="gray">{t.deletedSince}</Badge>}
          {wasDropped && <Badge color="gray">{t.dropped}</Badge>}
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
      {step.answer && <AnswerView answer={step.answer} question={step.question} note={step.note} />}
      {step.reached && isUsable && step.conditions && (
        <Conditions conditions={step.conditions as unknown as Condition[]} answer={step.answer as UsableAnswer} />
      )}
      {!step.answer && step.reached && (
        <Alert color="yellow" p="xs" title={t.noAnswer[step.reason as UnavailableReason]}>
          {step.message && t.failures.problem(step.message)}
        </Alert>
      )}
    </Stack>
  );
}
