import { type ComboboxItem, Group, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FieldPath } from '../../../../../src/platform/errors/invalid-input';
import {
  type Chain,
  fallbackOf,
  ROOT,
  type RuntimeTarget,
  stepsOf,
  type Target,
} from '../../../../../src/workbench/rules/chain';
import { optionsOf } from '../../../ui/filter';
import { useChainEditing } from './chain-context';
import { plainTarget } from './chain-edits';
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
  const { chain, agents, field } = useChainEditing();
  const isModel: boolean = target !== 'skip' && 'model' in target;
  const value: string = target === 'skip' || isModel ? END : JSON.stringify(target);
  const named: string[] = target !== 'skip' && 'agent' in target ? [target.agent] : [];
  const toAgents: ComboboxItem[] =
    chain.use === 'shared_bot' || chain.use === 'repository'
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
    else if (chosen !== value) onChange(chosen === END ? plainTarget(chain.use) : (JSON.parse(chosen!) as Target));
  };
  return (
    <Stack gap={6}>
      <Group gap={2} wrap="nowrap" align="flex-start">
        <Select
          size="xs"
          flex="0 1 16rem"
          mr="auto"
          aria-label={label}
          data={[
            ...toAgents,
            { value: END, label: end ?? (chain.use === 'runtime' ? t.useModel : t.skip) },
            ...toSteps,
            { value: NEW_STEP, label: t.newStep },
          ]}
          value={value}
          onChange={choose}
          {...field(path)}
        />
        {actions}
      </Group>
      {isModel && <RuntimeFields path={path} target={target as RuntimeTarget} onChange={onChange} />}
    </Stack>
  );
}

/** What happens when no rule matches. A gate has no such thing. */
export function LastResort(): ReactNode {
  const t: Words = useWords();
  const { chain, change, field } = useChainEditing();
  const set = (part: object): void => change({ ...chain, rules: { ...chain.rules, ...part } } as Chain);
  if (chain.use === 'channel') return null;
  if (chain.use === 'runtime') {
    return (
      <Stack gap={2} role="group" aria-label={t.fallback}>
        <Text fw={500}>{t.fallback}</Text>
        <RuntimeFields
          path={['rules', 'fallback']}
          target={fallbackOf(chain)}
          onChange={(fallback) => set({ fallback })}
        />
      </Stack>
    );
  }
  const choices: ComboboxItem[] = optionsOf(t.lastResorts[chain.use]);
  return (
    <Group gap="xs">
      <Text size="xs" c="dimmed" fw={500} aria-hidden>
        {t.otherwise}
      </Text>
      <Select
        size="xs"
        flex="0 1 14rem"
        aria-label={t.otherwise}
        data={choices}
        value={chain.rules.otherwise ?? choices[0]!.value}
        onChange={(otherwise) => set({ otherwise })}
        {...field(['rules', 'otherwise'])}
      />
    </Group>
  );
}

interface RuntimeFieldsProps {
  readonly path: FieldPath;
  readonly target: RuntimeTarget;
  readonly onChange: (target: RuntimeTarget) => void;
}

function RuntimeFields({ path, target, onChange }: RuntimeFieldsProps): ReactNode {
  const t: Words = useWords();
  const { field } = useChainEditing();
  return (
    <SimpleGrid cols={{ base: 2, sm: 5 }} spacing={6}>
      {(['model', 'runtime', 'effort', 'approval'] as const).map((key) => (
        <TextInput
          key={key}
          size="xs"
          label={t.settings[key]}
          placeholder={key === 'model' ? undefined : t.inherited}
          value={target[key] ?? ''}
          onChange={({ target: { value } }) =>
            onChange({ ...target, [key]: key === 'model' ? value : value || undefined })
          }
          {...field([...path, key])}
        />
      ))}
      <Select
        size="xs"
        label={t.fast}
        placeholder={t.inherited}
        allowDeselect
        data={optionsOf({ true: t.yes, false: t.no })}
        value={target.fast?.toString() ?? null}
        onChange={(fast) => onChange({ ...target, fast: fast === null ? undefined : fast === 'true' })}
      />
    </SimpleGrid>
  );
}
