import { Accordion, Alert, Anchor, Button, Divider, Group, Stack, Text } from '@mantine/core';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, dataOf, type Schemas } from '../../api/client';
import { shown } from '../../api/json';
import { useFormats } from '../../language/formats';
import { useSession } from '../../session/session';
import { AnswerView } from '../../ui/answer';
import { CodeBlock } from '../../ui/copy';
import { isSame } from '../../ui/differences';
import type { Edit } from '../../ui/edit';
import { Failure } from '../../ui/failure';
import { showAtInputs } from '../../ui/form';
import { SampleEditor } from '../../ui/sample-editor';
import { Section } from '../../ui/section';
import { Outdated } from '../../ui/outdated';
import { useTrial } from '../../ui/trial';
import type { OpenDecision } from './decision';
import { bodyOf, type DecisionValues, valuesOf } from './decision-values';
import { useWords, type Words } from './words';

export function TryPanel({ form }: { form: Edit<DecisionValues, OpenDecision> }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { base: saved, values } = form;
  const { run, cancel, isRunning, result, error, isOutdated } = useTrial(
    [values.question, values.model, values.sample],
    (_input, signal) => {
      const { question, model } = bodyOf(values, saved).spec;
      const stored: DecisionValues = valuesOf(saved);
      // With no edit the saved version runs, so that the evaluation records its number, unless it is no longer this one.
      const isEdited: boolean = !isSame([values.question, values.model], [stored.question, stored.model]);
      const variant: Schemas['TryDecisionDto'] =
        isEdited || form.conflict ? { question, model } : { resourceVersion: saved.metadata.resourceVersion };
      return dataOf(
        api.POST('/api/v1/namespaces/{namespace}/decisions/{name}/try', {
          params: { path: { namespace, name: values.name } },
          body: { sample: values.sample, ...variant },
          signal,
        }),
      );
    },
    (failure) => showAtInputs(failure, form, document.querySelector('main')),
  );
  const mayTry: boolean = can('update') || saved.status.payment === 'none';
  return (
    <Section
      title={t.conversation}
      description={t.conversationHint}
      actions={
        mayTry && (
          <>
            {isRunning && (
              <Button variant="default" onClick={cancel}>
                {t.cancel}
              </Button>
            )}
            <Button variant="light" leftSection={<Play />} loading={isRunning} onClick={run}>
              {t.try}
            </Button>
          </>
        )
      }
    >
      <SampleEditor value={form.values.sample} onChange={(sample) => form.setFieldValue('sample', sample)} />
      <Stack gap="sm" aria-live="polite" mt={result || error ? 'md' : 0}>
        <Failure error={error} />
        {result && isOutdated && <Outdated />}
        {result && <Tried {...result} />}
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
          {[model, `${number(latencyMs)} ms`, cost !== null && dollars(cost)].filter(Boolean).join(' · ')}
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
