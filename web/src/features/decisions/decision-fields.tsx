import { Fieldset, MultiSelect, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { ModelSelect } from '../../catalog/model-select';
import { QuestionEditor } from '../../question/question-editor';
import { useMembers } from '../../session/members';
import { useSession } from '../../session/session';
import { Section } from '../../ui/section';
import { type Decision, useModelName } from './decision';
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
  const modelNameOf: (decision: Decision) => string = useModelName();
  return (
    <Fieldset variant="unstyled" disabled={!can('update')}>
      <Stack>
        <Section title={t.question} description={t.questionHint}>
          <Stack>
            <ModelSelect
              placeholder={saved ? modelNameOf(saved) : t.chooseModel}
              required={!saved}
              {...form.getInputProps('model')}
            />
            <QuestionEditor
              path="question"
              isReadOnly={!can('update')}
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
  const { user, namespace, role } = useSession();
  // Only an Owner would still see a decision whose list leaves them out.
  const withAuthor = (chosen: string[]): string[] =>
    role === 'Owner' || chosen.length === 0 ? chosen : [...new Set([...chosen, user.user_name])];
  const members: string[] = useMembers(namespace).data?.map(({ user_name }) => user_name) ?? [];
  return (
    <MultiSelect
      label={t.visibleTo}
      description={role === 'Owner' ? t.visibleToHint : `${t.visibleToHint} ${t.authorStays}`}
      searchable
      data={[...new Set([...members, ...form.values.members])]}
      {...form.getInputProps('members')}
      onChange={(chosen) => form.setFieldValue('members', withAuthor(chosen))}
    />
  );
}
