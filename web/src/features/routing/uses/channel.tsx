import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { optionsOf } from '../../../ui/filter';
import { useWords, type Words } from '../editor/words';
import type { ConsoleUse, PlaceProps } from './console-use';
import { AgentInput, ChannelsInput, ChatCircumstances, chatInWords, inputProps } from './inputs';

export const CHANNEL: ConsoleUse = {
  words: {
    en: {
      name: 'Channel gate',
      hint: 'One agent gets a message, or does not.',
      rulesHint: 'With no answer from the model, the message is delivered.',
      plainTarget: 'Skip',
    },
    zh: {
      name: '频道闸门',
      hint: '决定一个智能体是否收到消息。',
      rulesHint: '模型没有回答时，消息照常投递。',
      plainTarget: '跳过',
    },
  },
  placeField: 'channels',
  placeInWords: chatInWords,
  PlaceInputs,
  needsDecision: ({ trigger = 'decision' }) => trigger === 'decision',
  startingRules: (when) => ({ when }),
  plainTarget: 'skip',
  rulesNameAgents: false,
  CircumstanceInputs: ChatCircumstances,
};

function PlaceInputs({ form, agents }: PlaceProps): ReactNode {
  const t: Words = useWords();
  return (
    <>
      <ChannelsInput form={form} />
      <AgentInput form={form} agents={agents} />
      <Select label={t.trigger} data={optionsOf(t.triggers)} {...inputProps(form, 'trigger', 'decision')} />
    </>
  );
}
