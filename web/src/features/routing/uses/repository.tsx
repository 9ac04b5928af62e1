import { Checkbox, Select, Stack, TagsInput, Textarea, TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { optionsOf } from '../../../ui/filter';
import { useWords, type Words } from '../editor/words';
import type { CircumstancesProps, ConsoleUse, PlaceProps } from './console-use';
import { AgentsInput, inputProps, OtherwiseInput } from './inputs';

type Subject = Schemas['SampleSubjectDto'];

const HINT_BELOW: TextInputProps['inputWrapperOrder'] = ['label', 'input', 'description', 'error'];

export const REPOSITORY: ConsoleUse = {
  words: {
    en: {
      name: 'Repository',
      hint: 'Issues or pull requests go to their watchers.',
      rulesHint: 'Every rule that matches applies. With no answer from the model, every watcher gets the event.',
      plainTarget: 'Skip',
    },
    zh: {
      name: '代码仓库',
      hint: '把议题或拉取请求交给关注者。',
      rulesHint: '所有匹配的规则都会生效。模型没有回答时，事件交给所有关注者。',
      plainTarget: '跳过',
    },
  },
  initialValues: { events: 'issues' },
  placeField: 'repository',
  placeInWords: ({ connector, repository, events }, t) => `${connector} · ${repository} · ${t.eventKinds[events!]}`,
  PlaceInputs,
  needsDecision: () => false,
  startingRules: (when) => ({ list: [{ when, then: 'skip' }] }),
  plainTarget: 'skip',
  rulesNameAgents: true,
  LastResortInputs,
  CircumstanceInputs,
};

function LastResortInputs(): ReactNode {
  const t: Words = useWords();
  return <OtherwiseInput choices={{ none: t.skip, all: t.toEveryWatcher }} />;
}

function PlaceInputs({ form, agents }: PlaceProps): ReactNode {
  const t: Words = useWords();
  return (
    <>
      <TextInput
        label={t.repository}
        placeholder="owner/name"
        description={t.repositoryHint}
        inputWrapperOrder={HINT_BELOW}
        {...inputProps(form, 'repository', '')}
      />
      <Select label={t.events} data={optionsOf(t.eventKinds)} {...inputProps(form, 'events', null)} />
      <AgentsInput form={form} agents={agents} label={t.watchers} />
      <TagsInput
        label={t.authors}
        description={t.authorsHint}
        inputWrapperOrder={HINT_BELOW}
        {...inputProps(form, 'authors', [])}
      />
    </>
  );
}

function CircumstanceInputs({ spec, value, onChange }: CircumstancesProps): ReactNode {
  const t: Words = useWords();
  const part = (key: keyof Subject): object => ({
    value: value.subject?.[key] ?? '',
    onChange: ({ target }: { target: { value: string } }): void => {
      const subject: Subject = { ...value.subject, [key]: target.value || undefined } as Subject;
      onChange({ ...value, subject: Object.values(subject).some(Boolean) ? subject : undefined });
    },
  });
  return (
    <Stack gap="xs">
      <TextInput label={t.subjectTitle} required={value.subject !== undefined} {...part('title')} />
      <Textarea label={t.subjectBody} {...part('body')} />
      {spec.events === 'pull_requests' && <Textarea label={t.subjectDiff} {...part('diff')} />}
      <Checkbox
        label={t.stranger}
        checked={value.stranger ?? false}
        onChange={({ target }) => onChange({ ...value, stranger: target.checked })}
      />
    </Stack>
  );
}
