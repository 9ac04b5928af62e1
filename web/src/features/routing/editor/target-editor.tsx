import { type ComboboxItem, Group, Select, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FieldPath } from '../../../../../src/platform/errors/invalid-input';
import { nameIn, ROOT, stepsOf, type Target } from '../../../../../src/workbench/rules/chain';
import { useWordsOfUse } from '../uses/uses';
import { useChainEditing } from './chain-context';
import { useWords, type Words } from './words';

/** A select's other values are targets as JSON. */
const END: string = 'end';
const NEW_STEP: string = 'new';

interface TargetEditorProps {
  readonly label: string;
  readonly from: string;
  readonly path: FieldPath;
  readonly target: Target;
  /** What a gate does if it goes to no further step. */
  readonly end?: string;
  readonly actions?: ReactNode;
  readonly onChange: (target: Target) => void;
  readonly onNewStep: () => void;
}

export function TargetEditor({
  label,
  from,
  path,
  target,
  end,
  actions,
  onChange,
  onNewStep,
}: TargetEditorProps): ReactNode {
  const t: Words = useWords();
  const { chain, strategy, agents, field } = useChainEditing();
  const { plainTarget } = useWordsOfUse()(chain);
  const isPlain: boolean = (nameIn(target, 'agent') ?? nameIn(target, 'step')) === undefined;
  const value: string = isPlain ? END : JSON.stringify(target);
  const named: string[] = target !== 'skip' && 'agent' in target ? [target.agent] : [];
  const toAgents: ComboboxItem[] = strategy.rulesNameAgents
    ? [...new Set([...agents, ...named])].map((agent) => ({
        value: JSON.stringify({ agent }),
        label: t.deliverTo(agent),
      }))
    : [];
  const toSteps: ComboboxItem[] = [...stepsOf(chain)].flatMap(([step, { decision }], index) =>
    step === ROOT || step === from ? [] : { value: JSON.stringify({ step }), label: t.goTo(index + 1, decision) },
  );
  const choose = (chosen: string | null): void => {
    if (chosen === NEW_STEP) onNewStep();
    else if (chosen !== value) onChange(chosen === END ? strategy.plainTarget : (JSON.parse(chosen!) as Target));
  };
  return (
    <Stack gap={6}>
      <Group gap={2} wrap="nowrap" align="flex-start">
        <Select
          size="xs"
          flex={1}
          aria-label={label}
          data={[
            ...toAgents,
            { value: END, label: end ?? plainTarget },
            ...toSteps,
            { value: NEW_STEP, label: t.newStep },
          ]}
          value={value}
          onChange={choose}
          {...field(path)}
        />
        {actions}
      </Group>
      {isPlain && strategy.TargetInputs && <strategy.TargetInputs path={path} target={target} onChange={onChange} />}
    </Stack>
  );
}
