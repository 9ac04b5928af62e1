import { Accordion, Alert, Anchor, Button, Divider, Group, Stack, Text } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, dataOf, type Schemas } from '../../api/client';
import { shown } from '../../api/json';
import { useFormats } from '../../language/formats';
import { useSession } from '../../session/session';
import { AnswerView } from '../../ui/answer';
import { CodeBlock } from '../../ui/copy';
import { Failure } from '../../ui/failure';
import { showAtInputs } from '../../ui/form';
import { SampleEditor } from '../../ui/sample-editor';
import { Section } from '../../ui/section';
import type { Decision } from './decision';
import { bodyOf, type DecisionValues } from './decision-values';
import { useWords, type Words } from './words';

export function TryPanel({ form, saved }: { form: UseFormReturnType<DecisionValues>; saved: Decision }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { mutate, isPending, data, error } = useMutation({
    mutationFn: async () => {
      const values: DecisionValues = form.getValues();
      const { question, model } = bodyOf(values, saved).spec;
      // With no edit, the saved version runs, and the evaluation records its number.
      const isEdited: boolean = form.isDirty('question') || form.isDirty('model');
      const body: Schemas['TryDecisionDto'] = { sample: values.sample, ...(isEdited && { question, model }) };
      return dataOf(
        api.POST('/api/v1/namespaces/{namespace}/decisions/{name}/try', {
          params: { path: { namespace, name: values.name } },
          body,
        }),
      );
    },
    onError: (failure) => showAtInputs(failure, form, document.querySelector('main')),
  });
  const mayTry: boolean = can('update') || saved.status.payment === 'none';
  return (
    <Section
      title={t.conversation}
      description={t.conversationHint}
      actions={
        mayTry && (
          <Button variant="light" leftSection={<Play />} loading={isPending} onClick={() => mutate()}>
            {t.try}
          </Button>
        )
      }
    >
      <SampleEditor value={form.values.sample} onChange={(sample) => form.setFieldValue('sample', sample)} />
      <Stack gap="sm" aria-live="polite" mt={data || error ? 'md' : 0}>
        <Failure error={error} />
        {data && <Tried {...data} />}
      </Stack>
    </Section>
  );
}

function Tried({
  answer,
  note,
  message,
  model,
  latencyMs,
  cost,
  context,
  state,
  evaluationId,
}: Schemas['TriedDecisionDto']): ReactNode {
  const t: Words = useWords();
  const { number, dollars } = useFormats();
  return (
    <>
      <Divider color="var(--line-colour)" mx="-md" />
      {answer ? (
        <AnswerView answer={answer} note={note} />
      ) : (
        <Alert color="yellow" p="sm" title={t.outcomes.unavailable}>
          {message}
        </Alert>
      )}
      {context?.partial && (
        <Text size="xs" c="dimmed">
          {t.shortened}
        </Text>
      )}
      <Group justify="space-between" gap="xs">
        <Text size="xs" c="dimmed">
          {[model, `${number(latencyMs)} ms`, cost && dollars(cost)].filter(Boolean).join(' · ')}
        </Text>
        <Anchor size="xs" component={Link} to={`/evaluations/${evaluationId}`}>
          {t.openEvaluation}
        </Anchor>
      </Group>
      <Accordion variant="contained">
        <Accordion.Item value="state">
          <Accordion.Control>
            <Text span>{t.whatWasSent}</Text>
          </Accordion.Control>
          <Accordion.Panel>
            <CodeBlock>{shown(state)}</CodeBlock>
          </Accordion.Panel>
        </Accordion.Item>
      </Accordion>
    </>
  );
}
