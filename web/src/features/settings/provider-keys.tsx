import { Autocomplete, Button, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { KeyRound, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client';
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
import { Empty } from '../../ui/empty';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { PagedTable, RowActions } from '../../ui/table';
import { Time } from '../../ui/time';
import { useWords, type Words } from './words';

type ProviderKey = Schemas['ProviderKeyDto'];

interface KeyValues {
  name: string;
  provider: string;
  apiKey: string;
  endpoint: string;
  headers: HeaderRow[];
}

export function ProviderKeys(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();

  function actionsOn(key: ProviderKey): ReactNode {
    const name: string = key.metadata!.name!;
    return (
      <RowActions>
        <IconButton
          icon={Pencil}
          label={t.editNamed(name)}
          onClick={() => openDialog(name, <ProviderKeyForm saved={key} />, 'lg')}
        />
        <DeleteButton
          name={name}
          consequence={t.deleteProviderKeyHint}
          send={() =>
            api.DELETE('/api/v1/namespaces/{namespace}/provider-keys/{name}', { params: { path: { namespace, name } } })
          }
        />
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
      <PagedTable<ProviderKey>
        label={t.providerKeys}
        queryKey={['provider-keys', namespace]}
        load={(query) =>
          api.GET('/api/v1/namespaces/{namespace}/provider-keys', { params: { path: { namespace }, query } })
        }
        rowKey={({ metadata }) => metadata!.name!}
        empty={<Empty icon={KeyRound} title={t.noProviderKeys} />}
        columns={[
          { title: t.name, cell: ({ metadata, status }) => <Named name={metadata!.name!} detail={status!.origin} /> },
          { title: t.endpoint, wide: true, cell: ({ spec }) => spec.endpoint ?? '—' },
          { title: t.updated, wide: true, cell: ({ status }) => <Time at={status!.updatedAt} /> },
          can('administer') && { title: t.actions, right: true, cell: actionsOn },
        ]}
      />
    </Section>
  );
}

function ProviderKeyForm({ saved }: { saved?: ProviderKey }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const form: UseFormReturnType<KeyValues> = useForm({
    initialValues: {
      name: saved?.metadata?.name ?? '',
      provider: saved?.spec.provider ?? '',
      apiKey: '',
      endpoint: saved?.spec.endpoint ?? '',
      headers: headerRows(saved?.spec.headers),
    },
  });

  function send({ name, provider, apiKey, endpoint, headers }: KeyValues): Promise<unknown> {
    const body: ProviderKey = {
      metadata: { ...saved?.metadata, name },
      spec: { provider, apiKey: apiKey || STORED_SECRET, endpoint: endpoint || undefined, headers: headersOf(headers) },
    };
    return saved
      ? api.PUT('/api/v1/namespaces/{namespace}/provider-keys/{name}', { params: { path: { namespace, name } }, body })
      : api.POST('/api/v1/namespaces/{namespace}/provider-keys', { params: { path: { namespace } }, body });
  }

  return (
    <Form form={form} send={send} onDone={closeDialog} onCancel={closeDialog}>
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
