import { Button, Code, Select, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { showSecrets } from '../../ui/copy';
import { closeDialog, DeleteButton, openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { optionsOf } from '../../ui/filter';
import { Form } from '../../ui/form';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { DataTable, RowActions } from '../../ui/table';
import { Time, TimeOrNever } from '../../ui/time';
import { useWords, type Words } from './words';

type Values = Required<Schemas['CreateApiKeyDto']>;

export function ApiKeys(): ReactNode {
  const t: Words = useWords();
  return (
    <Section
      title={t.apiKeys}
      description={t.apiKeysHint}
      flush
      actions={
        <Button size="xs" leftSection={<Plus />} onClick={() => openDialog(t.newApiKey, <ApiKeyForm />)}>
          {t.newApiKey}
        </Button>
      }
    >
      <Loaded query={useApi(['api-keys'], () => api.GET('/api/api-keys'))}>
        {({ items }) => (
          <DataTable
            label={t.apiKeys}
            rows={items}
            rowKey={({ id }) => id}
            empty={<Empty icon={KeyRound} title={t.noApiKeys} />}
            columns={[
              { title: t.name, cell: ({ name, scope }) => <Named name={name} detail={t.scopes[scope]} /> },
              { title: t.key, cell: ({ hint }) => <Code>{hint}</Code> },
              { title: t.created, wide: true, cell: ({ created_at }) => <Time at={created_at} /> },
              { title: t.expires, wide: true, cell: ({ expires_at }) => <TimeOrNever at={expires_at} /> },
              { title: t.lastUsed, wide: true, cell: ({ last_used_at }) => <TimeOrNever at={last_used_at} /> },
              {
                title: t.actions,
                right: true,
                cell: ({ id, name }) => (
                  <RowActions>
                    <DeleteButton
                      name={name}
                      consequence={t.revokeHint}
                      send={() => api.DELETE('/api/api-keys/{id}', { params: { path: { id } } })}
                    />
                  </RowActions>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function ApiKeyForm(): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<Values> = useForm<Values>({
    initialValues: { name: '', scope: 'full', expires_at: '' },
  });
  return (
    <Form
      form={form}
      submitLabel={t.create}
      send={(values) =>
        dataOf(api.POST('/api/api-keys', { body: { ...values, expires_at: values.expires_at || undefined } }))
      }
      onDone={({ name, key }) => showSecrets(name, { [t.apiKey]: key })}
      onCancel={closeDialog}
    >
      <TextInput label={t.name} required data-autofocus {...form.getInputProps('name')} />
      <Select label={t.scope} data={optionsOf(t.scopes)} {...form.getInputProps('scope')} />
      <TextInput type="date" label={t.expires} description={t.expiresHint} {...form.getInputProps('expires_at')} />
    </Form>
  );
}
