import { Alert, Button, Checkbox, Divider, MultiSelect, Select, Stack, Textarea, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useDisclosure } from '@mantine/hooks';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { AnswerPath } from '../../../records/answer-path';
import { EffectView } from '../../../records/effect';
import { LinkTo } from '../../../resources/links';
import { withoutBlanks } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { Form } from '../../../ui/form';
import { SampleEditor } from '../../../ui/sample-editor';
import { Section } from '../../../ui/section';
import type { Spec } from './draft';
import { useWords, type Words } from './words';

type Sample = Schemas['SampleDto'];
type Request = Schemas['TryBindingDto'];

export interface Tried {
  readonly spec: Spec;
  readonly evaluation: Schemas['EvaluationDto'];
}

interface Circumstances {
  thread: string[];
  channel: string | null;
  direct: boolean;
  stranger: boolean;
  subject: Required<Schemas['SampleSubjectDto']>;
}

interface TrySectionProps {
  readonly name: string;
  readonly spec: Spec;
  readonly agents: readonly string[];
  /** The decision's own, to start from. */
  readonly sample?: Sample;
  readonly tried?: Tried & { readonly isCurrent: boolean };
  readonly onTried: (tried: Tried) => void;
  readonly onRefused: (error: Error) => void;
}

export function TrySection({
  name,
  spec,
  agents,
  sample: suggested,
  tried,
  onTried,
  onRefused,
}: TrySectionProps): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const [isOpen, { toggle }] = useDisclosure();
  const [written, write] = useState<Sample>();
  const sample: Sample = written ?? suggested ?? { text: '' };
  const form: UseFormReturnType<Circumstances> = useForm<Circumstances>({
    initialValues: {
      thread: [],
      channel: null,
      direct: false,
      stranger: false,
      subject: { title: '', body: '', diff: '' },
    },
  });
  const send = async (values: Circumstances): Promise<Tried> => {
    // Whoever cannot edit tries the binding as it is saved.
    const body: Request = { sample, ...(isOpen && requestOf(values, spec)), ...(can('update') && { spec }) };
    try {
      const evaluation: Tried['evaluation'] = await dataOf(
        api.POST('/api/v1/namespaces/{namespace}/bindings/{name}/try', {
          params: { path: { namespace, name: name.trim() || 'new' } },
          body,
        }),
      );
      return { spec, evaluation };
    } catch (error: unknown) {
      onRefused(error as Error);
      throw error;
    }
  };
  return (
    <Section title={t.tryTitle} description={t.tryHint}>
      <Stack>
        <Form
          form={form}
          send={send}
          onDone={onTried}
          submitLabel={t.try}
          actions={
            spec.use !== 'runtime' && (
              <Button
                variant="subtle"
                size="compact-sm"
                rightSection={isOpen ? <ChevronUp /> : <ChevronDown />}
                aria-expanded={isOpen}
                onClick={toggle}
              >
                {t.circumstances}
              </Button>
            )
          }
        >
          <SampleEditor value={sample} onChange={write} />
          {isOpen && <CircumstanceInputs form={form} spec={spec} agents={agents} />}
        </Form>
        {tried && (
          <Stack role="status">
            <Divider color="var(--line-colour)" />
            {!tried.isCurrent && (
              <Alert color="yellow" p="xs">
                {t.outdated}
              </Alert>
            )}
            <EffectView effect={tried.evaluation} />
            <AnswerPath evaluation={tried.evaluation} />
            <LinkTo kind="evaluation" name={tried.evaluation.id}>
              {t.openEvaluation}
            </LinkTo>
          </Stack>
        )}
      </Stack>
    </Section>
  );
}

function CircumstanceInputs({
  form,
  spec,
  agents,
}: Pick<TrySectionProps, 'spec' | 'agents'> & { form: UseFormReturnType<Circumstances> }): ReactNode {
  const t: Words = useWords();
  const { use, channels = [] } = spec;
  if (use === 'runtime') return null;
  return use === 'repository' ? (
    <Stack gap="xs">
      <TextInput label={t.subjectTitle} {...form.getInputProps('subject.title')} />
      <Textarea label={t.subjectBody} {...form.getInputProps('subject.body')} />
      {spec.events === 'pull_requests' && <Textarea label={t.subjectDiff} {...form.getInputProps('subject.diff')} />}
      <Checkbox label={t.stranger} {...form.getInputProps('stranger', { type: 'checkbox' })} />
    </Stack>
  ) : (
    <Stack gap="xs">
      {channels.length > 1 && (
        <Select label={t.channel} placeholder={channels[0]} data={channels} {...form.getInputProps('channel')} />
      )}
      <MultiSelect label={t.thread} data={agents} {...form.getInputProps('thread')} />
      <Checkbox label={t.direct} {...form.getInputProps('direct', { type: 'checkbox' })} />
    </Stack>
  );
}

function requestOf({ subject, stranger, ...chat }: Circumstances, { use }: Spec): Partial<Request> {
  if (use !== 'repository') return use === 'runtime' ? {} : withoutBlanks<Partial<Request>>(chat);
  const isGiven: boolean = Object.values(subject).some(Boolean);
  return { stranger, subject: isGiven ? withoutBlanks<Schemas['SampleSubjectDto']>(subject) : undefined };
}
