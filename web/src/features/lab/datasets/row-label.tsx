import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { answerName, answersOf } from '../../../resources/answers';
import { useSession } from '../../../session/session';
import { notify, useAction } from '../../../ui/action';
import { useWords, type Words } from '../words';

interface RowLabelProps {
  readonly dataset: string;
  readonly labels: Schemas['QuestionDto'];
  readonly row: Schemas['DatasetRowDto'];
}

/** A row's label, which whoever may edit can correct in place. */
export function RowLabel({ dataset: name, labels, row: { id, text, label } }: RowLabelProps): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { mutate } = useAction(
    (corrected: string) =>
      api.PUT('/api/v1/namespaces/{namespace}/datasets/{name}/rows/{id}', {
        params: { path: { namespace, name, id } },
        body: { label: corrected },
      }),
    () => notify(t.saved),
  );
  if (!can('update')) return answerName(label, labels, t);
  return (
    <Select
      size="xs"
      miw={80}
      maw={labels.type === 'noul' ? 80 : 180}
      aria-label={t.labelOf(text.slice(0, 80))}
      data={[...new Set([...answersOf(labels), label])].map((value) => ({
        value,
        label: answerName(value, labels, t),
      }))}
      comboboxProps={{ keepMounted: false }}
      value={label}
      onChange={(value) => value !== label && mutate(value!)}
    />
  );
}
