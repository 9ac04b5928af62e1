import { SimpleGrid } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { api, dataOf } from '../../api/client';
import { useSession } from '../../session/session';
import { notify } from '../../ui/action';
import { Form } from '../../ui/form';
import { LeaveGuard } from '../../ui/leave-guard';
import { type Decision, type OpenDecision, useDecision } from './decision';
import { DecisionFields } from './decision-fields';
import { bodyOf, type DecisionValues, valuesOf } from './decision-values';
import { TryPanel } from './try-panel';
import { useWords, type Words } from './words';

export function EditorTab(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const decision: OpenDecision = useDecision();
  // The edit keeps the resource version that it began with, so that it cannot overwrite a teammate's save.
  const [base, setBase] = useState<Decision>(decision);
  const [initialValues] = useState(() => valuesOf(decision));
  const form: UseFormReturnType<DecisionValues> = useForm({ initialValues });
  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
      <Form
        form={form}
        submitLabel={can('update') ? t.save : null}
        send={async (values) =>
          (await dataOf(
            api.PUT('/api/v1/namespaces/{namespace}/decisions/{name}', {
              params: { path: { namespace, name: values.name } },
              body: bodyOf(values, base),
            }),
          )) as Decision
        }
        onDone={(saved) => {
          notify(saved.status.version === base.status.version ? t.saved : t.savedAsVersion(saved.status.version));
          setBase(saved);
          form.resetDirty();
        }}
      >
        <DecisionFields form={form} saved={base} />
      </Form>
      <TryPanel form={form} saved={base} />
      {can('update') && <LeaveGuard form={form} />}
    </SimpleGrid>
  );
}
