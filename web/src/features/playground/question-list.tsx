import { Box, Button, Divider, Group, Stack, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { BookmarkPlus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type NavigateFunction, useNavigate } from 'react-router';
import { MAX_QUESTIONS } from '../../../../src/gateway/decisions/request-validator';
import { BLANK_QUESTION } from '../../question/question-draft';
import { QuestionEditor } from '../../question/question-editor';
import { useSession } from '../../session/session';
import { AddButton } from '../../ui/add-button';
import { isSame } from '../../ui/differences';
import { IconButton } from '../../ui/icon-button';
import { Section } from '../../ui/section';
import type { DecisionSeed } from '../decisions/decision-values';
import { EXAMPLE } from './example';
import type { NamedQuestion, PlaygroundValues } from './request';
import { useWords, type Words } from './words';

export function QuestionList({ form }: { form: UseFormReturnType<PlaygroundValues> }): ReactNode {
  const t: Words = useWords();
  const navigate: NavigateFunction = useNavigate();
  const { can } = useSession();
  const { models, ...input } = form.values;
  const { questions, state } = input;
  const [beforeReset, setBeforeReset] = useState<typeof input>();
  const isExample: boolean = isSame(input, EXAMPLE);

  function reset(): void {
    setBeforeReset(input);
    form.setValues(EXAMPLE);
  }

  function set(changed: NamedQuestion[]): void {
    form.setFieldValue('questions', changed);
    form.clearErrors();
  }

  function saveAsDecision({ name, ...question }: NamedQuestion): void {
    const seed: DecisionSeed = { name, question, model: models[0], sample: { text: state } };
    void navigate('/new/decision', { state: seed });
  }

  return (
    <Section
      title={t.questions}
      description={t.questionCount(questions.length, MAX_QUESTIONS)}
      actions={
        isExample ? (
          beforeReset && (
            <Button size="xs" variant="light" onClick={() => form.setValues(beforeReset)}>
              {t.undoReset}
            </Button>
          )
        ) : (
          <Button size="xs" variant="subtle" color="gray" onClick={reset}>
            {t.reset}
          </Button>
        )
      }
    >
      <Stack>
        {questions.map((question, index) => (
          <Stack key={index} gap="sm" role="group" aria-label={question.name}>
            <Divider color="var(--line-colour)" mx="-md" />
            <Group gap={4} wrap="nowrap" align="flex-start">
              <Box flex={1}>
                <TextInput
                  size="xs"
                  maw={240}
                  aria-label={t.questionName}
                  styles={{ input: { fontWeight: 600, fontFamily: 'var(--mantine-font-family-monospace)' } }}
                  {...form.getInputProps(`questions.${index}.name`)}
                />
              </Box>
              {can('create') && (
                <Button
                  size="xs"
                  variant="subtle"
                  leftSection={<BookmarkPlus />}
                  onClick={() => saveAsDecision(question)}
                >
                  {t.saveAsDecision}
                </Button>
              )}
              {questions.length > 1 && (
                <IconButton
                  icon={Trash2}
                  label={t.deleteNamed(question.name)}
                  onClick={() => set(questions.toSpliced(index, 1))}
                />
              )}
            </Group>
            <QuestionEditor
              path={`questions.${index}`}
              errors={form.errors}
              draft={question}
              onChange={(draft) => set(questions.with(index, { ...draft, name: question.name }))}
            />
          </Stack>
        ))}
        <AddButton
          disabled={questions.length >= MAX_QUESTIONS}
          onClick={() => set([...questions, { ...BLANK_QUESTION, name: unusedName(questions) }])}
        >
          {t.addQuestion}
        </AddButton>
      </Stack>
    </Section>
  );
}

function unusedName(questions: readonly NamedQuestion[]): string {
  let place: number = questions.length + 1;
  while (questions.some(({ name }) => name === `question_${place}`)) place++;
  return `question_${place}`;
}
