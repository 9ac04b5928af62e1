import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, dataOf } from '../../api/client';
import { useSession } from '../../session/session';
import { notify } from '../../ui/action';
import { type Edit, useEdit } from '../../ui/edit';
import { Form } from '../../ui/form';
import { LeaveGuard } from '../../ui/leave-guard';
import { type Stop, StopList } from '../../ui/stops';
import { useBindingsStoppedBy } from './bindings';
import { type Decision, type OpenDecision, useDecision } from './decision';
import { DecisionFields } from './decision-fields';
import { bodyOf, type DecisionValues, valuesOf } from './decision-values';
import { TryPanel } from './try-panel';
import { useWords, type Words } from './words';

export function EditorTab(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const form: Edit<DecisionValues, OpenDecision> = useEdit(useDecision(), valuesOf);
  const { base } = form;
  const stopped: Stop[] = useBindingsStoppedBy(base, form.values.question);
  const saveLabel: string = stopped.length > 0 ? t.saveAndStop(stopped.length) : t.save;
  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
      <Form
        form={form}
        submitLabel={can('update') ? saveLabel : null}
        send={async (values) => {
          const saved: Decision = (await dataOf(
            api.PUT('/api/v1/namespaces/{namespace}/decisions/{name}', {
              params: { path: { namespace, name: values.name } },
              body: bodyOf(values, base),
            }),
          )) as Decision;
          notify(saved.status.version === base.status.version ? t.saved : t.savedAsVersion(saved.status.version));
          return saved;
        }}
      >
        <DecisionFields form={form} saved={base} />
        {stopped.length > 0 && <StopList items={stopped} />}
      </Form>
      <TryPanel form={form} />
      {can('update') && <LeaveGuard form={form} />}
    </SimpleGrid>
  );
}
