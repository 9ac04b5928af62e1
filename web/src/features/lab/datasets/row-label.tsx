import { Button, Menu, Text } from '@mantine/core';
import { ChevronDown } from 'lucide-react';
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
  const shown: ReactNode = (
    <Text span inherit ta="left" style={{ overflowWrap: 'anywhere', whiteSpace: 'normal' }}>
      {labelName(label, labels, t)}
    </Text>
  );
  if (!can('update')) return shown;
  // A select would cut a long name off, and options often differ only at their ends.
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button
          variant="default"
          size="xs"
          h="auto"
          mih={30}
          py={4}
          px="xs"
          fw={400}
          lh={1.3}
          rightSection={<ChevronDown />}
          title={t.labelOf(text.slice(0, 80))}
        >
          {shown}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={360} maw="90vw" style={{ overflowY: 'auto' }}>
        {answersOf(labels).map((answer) => (
          <Menu.Item
            key={answer}
            fw={answer === label ? 600 : undefined}
            onClick={() => answer !== label && mutate(answer)}
          >
            {labelName(answer, labels, t)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
