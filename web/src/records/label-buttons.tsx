import { Button, Group, Kbd, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { answerName, answersOf } from '../resources/answers';
import { useShortcuts } from '../ui/gestures';
import { useWords, type Words } from './words';

/** Y and N, a level's own digit, or an option's position, with 0 for the tenth. */
const KEYS: Readonly<Record<Schemas['QuestionDto']['type'], string>> = {
  noul: 'YN',
  choice: '1234567890',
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
  useShortcuts(answers.slice(0, keys.length).map((answer, index) => [keys[index]!, (): void => onLabel(answer)]));
  return (
    <Group gap="xs" maw="100%" role="group" aria-label={t.labelAs}>
      {answers.map((answer, index) => (
        <Button
          key={answer}
          variant={answer === chosen ? 'filled' : 'default'}
          maw="100%"
          h="auto"
          mih={36}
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
          <Text span inherit py={4} lh={1.3} ta="start" style={{ whiteSpace: 'normal', overflowWrap: 'anywhere' }}>
            {answerName(answer, question, t)}
          </Text>
        </Button>
      ))}
    </Group>
  );
}
