import { Button, Group, Kbd, Text } from '@mantine/core';
import { type HotkeyItem, useHotkeys } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { answerName, answersOf } from '../resources/answers';
import { useWords, type Words } from './words';

/** Y and N, a level's own digit, or an option's position. */
const KEYS: Readonly<Record<Schemas['QuestionDto']['type'], string>> = {
  noul: 'YN',
  choice: '123456789',
  score: '0123456789',
};

interface LabelButtonsProps {
  readonly question: Schemas['QuestionDto'];
  readonly chosen?: string;
  readonly onLabel: (label: string) => void;
}

export function LabelButtons({ question, chosen, onLabel }: LabelButtonsProps): ReactNode {
  const t: Words = useWords();
  const keys: string = KEYS[question.type];
  const answers: string[] = answersOf(question);
  const press = (answer: string, { repeat, target }: KeyboardEvent): void => {
    // A key that is held down would label the following messages unseen.
    if (!repeat && !(target as Element).closest('[role=dialog]')) onLabel(answer);
  };
  useHotkeys(
    answers
      .slice(0, keys.length)
      .map((answer, index): HotkeyItem => [keys[index]!, (event): void => press(answer, event)]),
  );
  return (
    <Group gap="xs" role="group" aria-label={t.labelAs}>
      {answers.map((answer, index) => (
        <Button
          key={answer}
          variant={answer === chosen ? 'filled' : 'default'}
          maw="100%"
          px="sm"
          aria-pressed={answer === chosen}
          aria-keyshortcuts={keys[index]}
          leftSection={
            keys[index] && (
              <Kbd py={0} aria-hidden>
                {keys[index]}
              </Kbd>
            )
          }
          onClick={() => onLabel(answer)}
        >
          <Text span inherit truncate lh={1.5}>
            {answerName(answer, question, t)}
          </Text>
        </Button>
      ))}
    </Group>
  );
}
