import { Checkbox, Group, MultiSelect, Select, Stack, TagsInput, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Chain } from '../../../../../src/workbench/rules/chain';
import { optionsOf } from '../../../ui/filter';
import { useChainEditing } from '../editor/chain-context';
import { useWords, type Words } from '../editor/words';
import type { Words as RoutingWords } from '../words';
import type { CircumstancesProps, Draft, DraftForm, PlaceProps, Spec } from './console-use';

// What several uses have in common.

/** A field that is left out shows as `blank`. */
export function inputProps(form: DraftForm, key: keyof Draft, blank: unknown): object {
  return { ...form.getInputProps(key), value: form.values[key] ?? blank };
}

export function chatInWords({ connector, channels = [], directMessages }: Spec, t: RoutingWords): string {
  return `${connector} · ${[...channels, ...(directMessages ? [t.directMessages] : [])].join(', ')}`;
}

export function ChannelsInput({ form }: Pick<PlaceProps, 'form'>): ReactNode {
  const t: Words = useWords();
  return (
    <TagsInput
      label={t.channels}
      placeholder={form.values.channels?.length ? undefined : t.channelsHint}
      splitChars={[',']}
      {...inputProps(form, 'channels', [])}
    />
  );
}

export function AgentInput({ form, agents }: PlaceProps): ReactNode {
  const t: Words = useWords();
  return (
    <Select label={t.agent} data={agents} nothingFoundMessage={t.nothingHere} {...inputProps(form, 'agent', null)} />
  );
}

export function AgentsInput({ form, agents, label }: PlaceProps & { label: string }): ReactNode {
  const t: Words = useWords();
  return (
    <MultiSelect
      label={label}
      placeholder={form.values.agents?.length ? undefined : t.namedByRules}
      data={agents}
      searchable
      {...inputProps(form, 'agents', [])}
    />
  );
}

/** The first of `choices` is what a binding does that does not say. */
export function OtherwiseInput({ choices }: { choices: Readonly<Record<string, string>> }): ReactNode {
  const t: Words = useWords();
  const { chain, change, field } = useChainEditing();
  return (
    <Group gap="xs">
      <Text size="xs" c="dimmed" fw={500} aria-hidden>
        {t.otherwise}
      </Text>
      <Select
        size="xs"
        flex="0 1 14rem"
        aria-label={t.otherwise}
        data={optionsOf(choices)}
        value={(chain.rules as { otherwise?: string }).otherwise ?? Object.keys(choices)[0]}
        onChange={(otherwise) => change({ ...chain, rules: { ...chain.rules, otherwise } } as Chain)}
        {...field(['rules', 'otherwise'])}
      />
    </Group>
  );
}

export function ChatCircumstances({ spec: { channels = [] }, agents, value, onChange }: CircumstancesProps): ReactNode {
  const t: Words = useWords();
  return (
    <Stack gap="xs">
      {channels.length > 1 && (
        <Select
          label={t.channel}
          placeholder={channels[0]}
          data={channels}
          value={value.channel ?? null}
          onChange={(channel) => onChange({ ...value, channel: channel ?? undefined })}
        />
      )}
      <MultiSelect
        label={t.thread}
        data={agents}
        value={value.thread ?? []}
        onChange={(thread) => onChange({ ...value, thread: thread.length > 0 ? thread : undefined })}
      />
      <Checkbox
        label={t.direct}
        checked={value.direct ?? false}
        onChange={({ target }) => onChange({ ...value, direct: target.checked })}
      />
    </Stack>
  );
}
