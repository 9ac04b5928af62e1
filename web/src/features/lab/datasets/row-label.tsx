import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { answersOf } from '../../../resources/answers';
import { useSession } from '../../../session/session';
import { notify, useAction } from '../../../ui/action';
import { useWords, type Words } from '../words';
import { labelName } from './label-name';
import { relabel } from './queues';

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
    (corrected: string) => relabel({ namespace, name }, id, corrected),
    () => notify(t.saved),
  );
  if (!can('update')) return labelName(label, labels, t);
  return (
    <Select
      size="xs"
      miw={100}
      maw={labels.type === 'noul' ? 110 : 180}
      aria-label={t.labelOf(text.slice(0, 80))}
      data={[...new Set([...answersOf(labels), label])].map((value) => ({
        value,
        label: labelName(value, labels, t),
      }))}
      comboboxProps={{ keepMounted: false, width: labels.type === 'noul' ? 'target' : 280, position: 'bottom-end' }}
      value={label}
      onChange={(value) => value !== label && mutate(value!)}
    />
  );
}
