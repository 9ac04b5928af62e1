import { Fieldset, MultiSelect, Select, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useDecisionModels, useModelOptions } from '../../catalog/model-options';
import { QuestionEditor } from '../../question/question-editor';
import { useMembers } from '../../session/members';
import { useSession } from '../../session/session';
import { Section } from '../../ui/section';
import { type Decision, modelLabel } from './decision';
import type { DecisionValues } from './decision-values';
import { useWords, type Words } from './words';

interface DecisionFieldsProps {
  readonly form: UseFormReturnType<DecisionValues>;
  /** Left out for a new decision. */
  readonly saved?: Decision;
}

export function DecisionFields({ form, saved }: DecisionFieldsProps): ReactNode {
  const t: Words = useWords();
  const { isTeam, can } = useSession();
  return (
    <Fieldset variant="unstyled" disabled={!can('update')}>
      <Stack>
        <Section title={t.question} description={t.questionHint}>
          <Stack>
            <Select
              label={t.model}
              placeholder={saved ? modelLabel(saved, []) : t.chooseModel}
              required={!saved}
              data={useModelOptions(useDecisionModels())}
              {...form.getInputProps('model')}
            />
            <QuestionEditor
              path="question"
              errors={form.errors}
              draft={form.values.question}
              onChange={(question) => {
                form.setFieldValue('question', question);
                form.clearErrors();
              }}
            />
          </Stack>
        </Section>
        <Section title={t.details}>
          <Stack gap="sm">
            <SimpleGrid cols={{ base: 1, xs: 2 }}>
              <TextInput
                label={t.name}
                required={!saved}
                readOnly={saved !== undefined}
                variant={saved ? 'filled' : undefined}
                title={t.nameHint}
                {...form.getInputProps('name')}
              />
              <TextInput label={t.displayName} {...form.getInputProps('displayName')} />
            </SimpleGrid>
            <Textarea label={t.description} autosize {...form.getInputProps('description')} />
            {isTeam && <Audience form={form} />}
          </Stack>
        </Section>
      </Stack>
    </Fieldset>
  );
}

function Audience({ form }: DecisionFieldsProps): ReactNode {
  const t: Words = useWords();
  const members: string[] = useMembers(useSession().namespace).data?.map(({ user_name }) => user_name) ?? [];
  return (
    <MultiSelect
      label={t.visibleTo}
      description={t.visibleToHint}
      searchable
      data={[...new Set([...members, ...form.values.members])]}
      {...form.getInputProps('members')}
    />
  );
}
