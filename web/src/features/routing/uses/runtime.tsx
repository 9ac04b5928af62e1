import { Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { fallbackOf, type RuntimeChain, type RuntimeTarget } from '../../../../../src/workbench/rules/chain';
import { optionsOf } from '../../../ui/filter';
import { useChainEditing } from '../editor/chain-context';
import { useWords, type Words } from '../editor/words';
import type { ConsoleUse, TargetProps } from './console-use';
import { AgentInput } from './inputs';

const NO_MODEL_YET: RuntimeTarget = { model: '' };

export const RUNTIME: ConsoleUse = {
  words: {
    en: {
      name: 'Runtime',
      hint: "Chooses the model for an agent's session.",
      rulesHint: 'The most probable matching rule wins. With no answer from the model, the fallback is used.',
      plainTarget: 'Use a model',
    },
    zh: {
      name: '运行时',
      hint: '为智能体的会话选择模型。',
      rulesHint: '概率最高的匹配规则胜出。模型没有回答时，使用兜底设置。',
      plainTarget: '使用模型',
    },
  },
  placeField: 'agent',
  placeInWords: ({ agent }) => agent!,
  PlaceInputs: AgentInput,
  needsDecision: () => true,
  startingRules: (when, isFirstStep) => ({
    list: [{ when, then: NO_MODEL_YET }],
    ...(isFirstStep && { fallback: NO_MODEL_YET }),
  }),
  plainTarget: NO_MODEL_YET,
  rulesNameAgents: false,
  TargetInputs,
  LastResortInputs,
};

function LastResortInputs(): ReactNode {
  const t: Words = useWords();
  const { chain, change } = useChainEditing();
  return (
    <Stack gap={2} role="group" aria-label={t.fallback}>
      <Text fw={500}>{t.fallback}</Text>
      <TargetInputs
        path={['rules', 'fallback']}
        target={fallbackOf(chain as RuntimeChain)}
        onChange={(fallback) => change({ ...chain, rules: { ...chain.rules, fallback } } as RuntimeChain)}
      />
    </Stack>
  );
}

function TargetInputs({ path, target: given, onChange }: TargetProps): ReactNode {
  const target: RuntimeTarget = given as RuntimeTarget;
  const t: Words = useWords();
  const { field } = useChainEditing();
  return (
    <SimpleGrid cols={{ base: 2, sm: 4 }} spacing={6}>
      {(['model', 'runtime', 'effort', 'approval'] as const).map((key) => (
        <TextInput
          key={key}
          size="xs"
          style={key === 'model' ? { gridColumn: '1 / -1' } : undefined}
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
