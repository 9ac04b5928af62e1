import { Autocomplete, Button, TextInput } from '@mantine/core';
import { KeyRound, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Resource, useResources, useWrites } from '../../resources/resources';
import { useSession } from '../../session/session';
import {
  type HeaderRow,
  headerRows,
  HeadersInput,
  headersOf,
  KeyInput,
  STORED_SECRET,
} from '../../ui/credential-inputs';
import { closeDialog, DeleteButton, openDialog } from '../../ui/dialogs';
import { type Edit, useEdit } from '../../ui/edit';
import { Empty } from '../../ui/empty';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { DataTable, RowActions } from '../../ui/table';
import { Time } from '../../ui/time';
import { useWords, type Words } from './words';

type ProviderKey = Resource<'provider-keys'>;

interface KeyValues {
  name: string;
  provider: string;
  apiKey: string;
  endpoint: string;
  headers: HeaderRow[];
}

export function ProviderKeys(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { remove } = useWrites('provider-keys');

  function actionsOn(key: ProviderKey): ReactNode {
    const name: string = key.metadata.name;
    return (
      <RowActions>
        <IconButton
          icon={Pencil}
          label={t.editNamed(name)}
          onClick={() => openDialog(name, <ProviderKeyForm name={name} />, 'lg')}
        />
        <DeleteButton name={name} consequence={t.deleteProviderKeyHint} send={() => remove(name)} />
      </RowActions>
    );
  }

  return (
    <Section
      title={t.providerKeys}
      description={t.providerKeysHint}
      flush
      actions={
        can('administer') && (
          <Button
            size="xs"
            leftSection={<Plus />}
            onClick={() => openDialog(t.addProviderKey, <ProviderKeyForm />, 'lg')}
          >
            {t.addProviderKey}
          </Button>
        )
      }
    >
      <Loaded query={useResources('provider-keys')}>
        {(keys) => (
          <DataTable
            label={t.providerKeys}
            rows={keys}
            rowKey={({ metadata }) => metadata.name}
            empty={<Empty icon={KeyRound} title={t.noProviderKeys} />}
            columns={[
              { title: t.name, cell: ({ metadata, status }) => <Named name={metadata.name} detail={status.origin} /> },
              { title: t.endpoint, wide: true, wraps: true, cell: ({ spec }) => spec.endpoint ?? '—' },
              { title: t.updated, wide: true, cell: ({ status }) => <Time at={status.updatedAt} /> },
              can('administer') && { title: t.actions, right: true, cell: actionsOn },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function valuesOf(saved?: ProviderKey): KeyValues {
  return {
    name: saved?.metadata.name ?? '',
    provider: saved?.spec.provider ?? '',
    apiKey: '',
    endpoint: saved?.spec.endpoint ?? '',
    headers: headerRows(saved?.spec.headers),
  };
}

function ProviderKeyForm({ name: opened }: { name?: string }): ReactNode {
  const t: Words = useWords();
  const { save } = useWrites('provider-keys');
  const saved: ProviderKey | undefined = useResources('provider-keys').data?.find(
    ({ metadata }) => metadata.name === opened,
  );
  const form: Edit<KeyValues, ProviderKey | undefined> = useEdit(saved, valuesOf);

  function send({ name, provider, apiKey, endpoint, headers }: KeyValues): Promise<ProviderKey> {
    const spec: ProviderKey['spec'] = {
      provider,
      apiKey: apiKey || STORED_SECRET,
      endpoint: endpoint || undefined,
      headers: headersOf(headers, 'headers'),
    };
    return save(name, spec, form.base);
  }

  return (
    <Form form={form} send={send} conflictAt="name" onDone={closeDialog} onCancel={closeDialog}>
      {!saved && <TextInput label={t.name} required data-autofocus {...form.getInputProps('name')} />}
      <Autocomplete
        label={t.provider}
        description={t.providerHint}
        required
        data={['typesafe', 'openai']}
        {...form.getInputProps('provider')}
      />
      <KeyInput isStored={saved !== undefined} required={!saved} {...form.getInputProps('apiKey')} />
      <TextInput label={t.endpoint} description={t.endpointHint} {...form.getInputProps('endpoint')} />
      <HeadersInput {...form.getInputProps('headers')} />
    </Form>
  );
}
