import { Box, NumberInput, Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { useSession } from '../../session/session';
import { notify } from '../../ui/action';
import { type Edit, useEdit } from '../../ui/edit';
import { Form } from '../../ui/form';
import { Loaded } from '../../ui/loaded';
import { Section } from '../../ui/section';
import { useWords, type Words } from './words';

interface RetentionValues {
  retentionDays: number | string;
  keepText: boolean;
}

export function Retention(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  return (
    <Box maw={520}>
      <Section title={t.retention} description={t.retentionHint}>
        <Loaded
          query={useApi(['history-settings', namespace], () =>
            api.GET('/api/v1/namespaces/{namespace}/history-settings', { params: { path: { namespace } } }),
          )}
        >
          {(saved) => <RetentionForm saved={saved} />}
        </Loaded>
      </Section>
    </Box>
  );
}

function RetentionForm({ saved }: { saved: Schemas['HistoryStatusDto'] }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const isReadOnly: boolean = !can('administer');
  const form: Edit<RetentionValues, typeof saved> = useEdit(saved, ({ retentionDays, keepText }): RetentionValues => ({
    retentionDays: retentionDays ?? '',
    keepText: keepText !== false,
  }));
  return (
    <Form
      form={form}
      submitLabel={isReadOnly ? null : t.save}
      send={({ retentionDays, keepText }) =>
        api.PUT('/api/v1/namespaces/{namespace}/history-settings', {
          params: { path: { namespace } },
          body: { retentionDays: retentionDays === '' ? undefined : Number(retentionDays), keepText },
        })
      }
      onDone={() => notify(t.saved)}
    >
      <NumberInput
        label={t.retentionDays}
        description={t.retentionDaysHint(saved.serverRetentionDays)}
        hideControls
        allowDecimal={false}
        disabled={isReadOnly}
        {...form.getInputProps('retentionDays')}
      />
      <Switch
        label={t.keepText}
        description={t.keepTextHint}
        disabled={isReadOnly}
        {...form.getInputProps('keepText', { type: 'checkbox' })}
      />
    </Form>
  );
}
