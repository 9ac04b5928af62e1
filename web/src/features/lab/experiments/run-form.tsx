import { Checkbox, MultiSelect, Paper } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type NavigateFunction, useNavigate } from 'react-router';
import { api, dataOf, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { useDecisionModels, useModelOptions } from '../../../catalog/model-options';
import { useFormats } from '../../../language/formats';
import { addressOf } from '../../../resources/links';
import { withoutBlanks } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { closeDialog } from '../../../ui/dialogs';
import { Form } from '../../../ui/form';
import { Loaded } from '../../../ui/loaded';
import { DataTable } from '../../../ui/table';
import { VersionSelect } from '../version-select';
import { useWords, type Words } from '../words';

interface Values {
  models: string[];
  version: string | null;
  fresh: boolean;
  unlabelled: boolean;
}

interface RunFormProps {
  readonly dataset: string;
  readonly decision: string;
  readonly counts: Pick<Schemas['DatasetStatusDto'], 'rows' | 'unlabelled'>;
}

export function RunForm({ dataset, decision, counts }: RunFormProps): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { number, dollars } = useFormats();
  const navigate: NavigateFunction = useNavigate();
  const form: UseFormReturnType<Values> = useForm<Values>({
    initialValues: { models: [], version: null, fresh: false, unlabelled: counts.unlabelled === counts.rows },
  });
  const { models, version, fresh, unlabelled } = form.values;
  const body: Schemas['StartExperimentsDto'] = withoutBlanks({
    dataset,
    models,
    fresh,
    unlabelled,
    version: version === null ? null : Number(version),
  });
  const estimate: UseQueryResult<Schemas['EstimatesDto']> = useApi(
    ['estimate', namespace, body],
    () => api.POST('/api/v1/namespaces/{namespace}/experiments/estimate', { params: { path: { namespace } }, body }),
    { gcTime: 0 },
  );
  return (
    <Form
      form={form}
      send={() =>
        dataOf(api.POST('/api/v1/namespaces/{namespace}/experiments', { params: { path: { namespace } }, body }))
      }
      onDone={({ items }) => {
        closeDialog();
        void navigate(items.length === 1 ? addressOf.experiment(items[0]!.id) : addressOf.dataset(dataset));
      }}
      onCancel={closeDialog}
      submitLabel={t.start}
      spends
    >
      <MultiSelect
        label={t.models}
        placeholder={models.length === 0 ? t.ownModel : undefined}
        data={useModelOptions(useDecisionModels())}
        {...form.getInputProps('models')}
      />
      <VersionSelect decision={decision} {...form.getInputProps('version')} />
      <Checkbox label={t.fresh} {...form.getInputProps('fresh', { type: 'checkbox' })} />
      {counts.unlabelled > 0 && (
        <Checkbox label={t.askUnlabelled} {...form.getInputProps('unlabelled', { type: 'checkbox' })} />
      )}
      <Paper>
        <Loaded query={estimate}>
          {({ items }) => (
            <DataTable
              label={t.estimate}
              rows={items}
              rowKey={(item) => items.indexOf(item)}
              columns={[
                { title: t.estimate, cell: ({ model }) => model },
                { title: t.rows, right: true, cell: ({ rows }) => number(rows) },
                { title: t.calls, right: true, cell: ({ calls }) => number(calls) },
                { title: t.cost, right: true, cell: ({ cost }) => (cost === null ? t.unknown : dollars(cost)) },
              ]}
            />
          )}
        </Loaded>
      </Paper>
    </Form>
  );
}
