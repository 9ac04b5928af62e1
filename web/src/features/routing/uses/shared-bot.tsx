import { MultiSelect, Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useWords, type Words } from '../editor/words';
import type { ConsoleUse, PlaceProps } from './console-use';
import { AgentsInput, ChannelsInput, ChatCircumstances, chatInWords, inputProps, OtherwiseInput } from './inputs';

export const SHARED_BOT: ConsoleUse = {
  words: {
    en: {
      name: 'Shared bot',
      hint: 'Several agents stand behind one account.',
      rulesHint:
        'Every rule that matches applies. With no answer from the model, the default agent gets the message. With no default agent, it is held.',
      plainTarget: 'Skip',
    },
    zh: {
      name: '共享机器人',
      hint: '多个智能体共用一个账号。',
      rulesHint: '所有匹配的规则都会生效。模型没有回答时，消息交给默认智能体；没有默认智能体则暂存。',
      plainTarget: '跳过',
    },
  },
  placeField: 'channels',
  placeInWords: chatInWords,
  PlaceInputs,
  needsDecision: () => true,
  startingRules: (when) => ({ list: [{ when, then: 'skip' }] }),
  plainTarget: 'skip',
  rulesNameAgents: true,
  LastResortInputs,
  CircumstanceInputs: ChatCircumstances,
};

function LastResortInputs(): ReactNode {
  const t: Words = useWords();
  return <OtherwiseInput choices={{ skip: t.skip, default: t.toDefaultAgent }} />;
}

function PlaceInputs({ form, agents }: PlaceProps): ReactNode {
  const t: Words = useWords();
  return (
    <>
      <ChannelsInput form={form} />
      <Select
        label={t.defaultAgent}
        placeholder={t.none}
        data={agents}
        clearable
        allowDeselect
        {...inputProps(form, 'defaultAgent', null)}
      />
      <AgentsInput form={form} agents={agents} label={t.agents} />
      <ChannelDefaults form={form} agents={agents} />
    </>
  );
}

function ChannelDefaults({ form, agents }: PlaceProps): ReactNode {
  const t: Words = useWords();
  const { channels = [], channelDefaults = {} } = form.values;
  const defaults: Map<string, unknown> = new Map(Object.entries(channelDefaults));
  const own: string[] = channels.filter((channel) => defaults.has(channel));
  if (channels.length < 2 && own.length === 0) return null;
  return (
    <>
      <MultiSelect
        label={t.ownDefaults}
        data={channels}
        value={own}
        onChange={(chosen) =>
          form.setValues({
            channelDefaults: Object.fromEntries(chosen.map((channel) => [channel, defaults.get(channel) ?? null])),
          })
        }
      />
      {own.map((channel) => (
        <Select
          key={channel}
          label={t.defaultIn(channel)}
          data={agents}
          data-path={`channelDefaults.${channel}`}
          error={form.errors[`channelDefaults.${channel}`]}
          value={defaults.get(channel) as string | null}
          onChange={(agent) => form.setValues({ channelDefaults: { ...channelDefaults, [channel]: agent } })}
        />
      ))}
    </>
  );
}
