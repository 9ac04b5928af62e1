import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { UnavailableReason } from '../../../src/workbench/rules/result';
import type { Schemas } from '../api/client';
import { addressOf } from '../resources/links';
import { type Resource, useResources } from '../resources/resources';
import { AnswerSummary } from '../ui/answer';
import { EffectBadges } from './effect';
import { useWords } from './words';

type Evaluation = Schemas['EvaluationDto'];

/** Its message's story, or its own page if no message caused it. */
export function addressOfEvaluation({ id, eventId }: Evaluation): string {
  return eventId === null ? addressOf.evaluation(id) : addressOf.story(eventId);
}

export function OutcomeCell({ evaluation }: { evaluation: Evaluation }): ReactNode {
  return (
    <Group gap={4}>
      <EffectBadges effect={evaluation} />
    </Group>
  );
}

/** The answer of `decision`, by default the first step's, or why the evaluation has none. */
export function AnswerCell({ evaluation, decision }: { evaluation: Evaluation; decision?: string }): ReactNode {
  const { noAnswer, reason: explained } = useWords();
  const { data: decisions } = useResources('decisions');
  const { reason: cause, createdAt } = evaluation;
  const steps: Evaluation['steps'] = evaluation.steps.filter((step) => !decision || step.decision === decision);
  const [first] = steps;
  if (first === undefined) return <Text c="dimmed">{cause && explained(cause)}</Text>;
  const failed: string | undefined = steps.find(({ reached, reason }) => reached && reason)?.reason;
  if (failed !== undefined) return <Text c="dimmed">{noAnswer[failed as UnavailableReason]}</Text>;

  // A list leaves questions out. The saved one names a score's levels, if it is still the one that was asked.
  const asked: Resource<'decisions'> | undefined = decisions?.find(
    ({ metadata, status }) =>
      metadata.name === first.decision && status.version === first.version && status.createdAt <= createdAt,
  );
  return first.answer && <AnswerSummary answer={first.answer} question={asked?.spec.question} />;
}
