import { Input, MultiSelect, SegmentedControl, Select, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { useLiveCopy } from '../../resources/live-copy';
import { namesOf, type Resource, useResources, useWrites, withoutBlanks } from '../../resources/resources';
import { showSecrets } from '../../ui/copy';
import { closeDialog } from '../../ui/dialogs';
import { type Edit, useEdit } from '../../ui/edit';
import { optionsOf } from '../../ui/filter';
import { Form } from '../../ui/form';
import { useWords, type Words } from './words';

interface Values {
  name: string;
  description: string;
  receiver: keyof Words['receivers'];
  url: string;
  daemon: string | null;
  decisions: string[];
}

interface AgentFormProps {
  readonly before?: Resource<'agents'>;
  readonly onSaved?: (name: string) => void;
}

export function AgentForm({ before, onSaved }: AgentFormProps): ReactNode {
  const t: Words = useWords();
  const { save } = useWrites('agents');
  const daemons: string[] = namesOf(useResources('daemons').data);
  const decisions: string[] = namesOf(useResources('decisions').data);
  const form: Edit<Values, Resource<'agents'> | undefined> = useEdit(useLiveCopy('agents', before), valuesOf);
  const { receiver } = form.values;
  return (
    <Form
      form={form}
      send={(values) => save(values.name, specOf(values), form.base)}
      onDone={({ metadata: { name }, status: { secrets } }) => {
        if (secrets) showAgentSecrets(name, secrets, t);
        else closeDialog();
        onSaved?.(name);
      }}
      onCancel={closeDialog}
      submitLabel={before ? t.save : t.create}
      conflictAt={before ? undefined : 'name'}
    >
      {!before && <TextInput label={t.name} data-autofocus {...form.getInputProps('name')} />}
      <Textarea
        label={t.description}
        description={t.agentDescriptionHint}
        rows={2}
        {...form.getInputProps('description')}
      />
      <Input.Wrapper label={t.receivesAt} labelElement="div">
        <SegmentedControl
          fullWidth
          aria-label={t.receivesAt}
          data={optionsOf(t.receivers)}
          value={receiver}
          onChange={(value) => form.setFieldValue('receiver', value as Values['receiver'])}
        />
      </Input.Wrapper>
      {receiver === 'webhook' && (
        <TextInput label={t.webhookUrl} placeholder="https://" {...form.getInputProps('url')} />
      )}
      {receiver === 'daemon' && (
        <Select label={t.daemon} data={daemons} nothingFoundMessage={t.noDaemons} {...form.getInputProps('daemon')} />
      )}
      <MultiSelect label={t.tools} data={decisions} searchable {...form.getInputProps('decisions')} />
    </Form>
  );
}

export function showAgentSecrets(name: string, { signingSecret, token }: Record<string, string>, t: Words): void {
  showSecrets(t.secretsOf(name), { [t.secret]: signingSecret!, [t.token]: token! });
}

function valuesOf(agent?: Resource<'agents'>): Values {
  const { description = '', webhook, daemon = null, decisions = [] } = agent?.spec ?? {};
  const receiver: Values['receiver'] = daemon ? 'daemon' : webhook || !agent ? 'webhook' : 'none';
  return { name: agent?.metadata.name ?? '', description, receiver, url: webhook?.url ?? '', daemon, decisions };
}

function specOf({ description, receiver, url, daemon, decisions }: Values): Schemas['AgentSpecDto'] {
  return {
    ...withoutBlanks<Schemas['AgentSpecDto']>({ description, decisions }),
    ...(receiver === 'webhook' && { webhook: { url: url.trim() } }),
    ...(receiver === 'daemon' && { daemon: daemon ?? '' }),
  };
}
