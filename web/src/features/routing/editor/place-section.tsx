import { Button, MultiSelect, Select, SimpleGrid, TagsInput, TextInput } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { namesOf, useResources } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { openDialog } from '../../../ui/dialogs';
import { optionsOf } from '../../../ui/filter';
import { Section } from '../../../ui/section';
import { AgentForm } from '../agent-form';
import { ConnectorForm } from '../connector-form';
import { PLATFORMS } from '../platforms';
import type { Draft, DraftForm } from './draft';
import { useWords, type Words } from './words';

interface PlaceProps {
  readonly form: DraftForm;
  readonly agents: readonly string[];
}

/** Where a binding's events come from, and who stands behind it. */
export function PlaceSection({ form, agents }: PlaceProps): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { use } = form.values;
  const isOfCode: boolean = use === 'repository';
  const hasOneAgent: boolean = use === 'channel' || use === 'runtime';
  const connectors: string[] = namesOf(
    useResources('connectors').data?.filter(({ spec }) => PLATFORMS[spec.platform].isCodeHost === isOfCode),
  );
  const input = (key: keyof Draft, blank: unknown): object => ({
    ...form.getInputProps(key),
    value: form.values[key] ?? blank,
  });
  const adder = (title: string, content: ReactNode): ReactNode => (
    <Button variant="subtle" size="compact-xs" leftSection={<Plus />} onClick={() => openDialog(title, content, 'lg')}>
      {title}
    </Button>
  );
  return (
    <Section
      title={t.place}
      actions={
        can('create') && (
          <>
            {use !== 'runtime' &&
              adder(
                t.newConnector,
                <ConnectorForm
                  platform={isOfCode ? 'github' : 'slack'}
                  onSaved={(connector) => form.setValues({ connector })}
                />,
              )}
            {adder(t.newAgent, <AgentForm onSaved={(agent) => hasOneAgent && form.setValues({ agent })} />)}
          </>
        )
      }
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        {use !== 'runtime' && (
          <Select
            label={t.connector}
            data={connectors}
            nothingFoundMessage={t.nothingHere}
            {...input('connector', null)}
          />
        )}
        {(use === 'channel' || use === 'shared_bot') && (
          <TagsInput
            label={t.channels}
            placeholder={form.values.channels?.length ? undefined : t.channelsHint}
            splitChars={[',']}
            {...input('channels', [])}
          />
        )}
        {hasOneAgent && (
          <Select label={t.agent} data={agents} nothingFoundMessage={t.nothingHere} {...input('agent', null)} />
        )}
        {use === 'channel' && (
          <Select label={t.trigger} data={optionsOf(t.triggers)} {...input('trigger', 'decision')} />
        )}
        {use === 'shared_bot' && (
          <Select
            label={t.defaultAgent}
            placeholder={t.none}
            data={agents}
            clearable
            allowDeselect
            {...input('defaultAgent', null)}
          />
        )}
        {isOfCode && <TextInput label={t.repository} placeholder="owner/name" {...input('repository', '')} />}
        {isOfCode && <Select label={t.events} data={optionsOf(t.eventKinds)} {...input('events', null)} />}
        {!hasOneAgent && (
          <MultiSelect
            label={isOfCode ? t.watchers : t.agents}
            placeholder={form.values.agents?.length ? undefined : t.namedByRules}
            data={agents}
            searchable
            {...input('agents', [])}
          />
        )}
        {isOfCode && (
          <TagsInput
            label={t.authors}
            description={t.authorsHint}
            inputWrapperOrder={['label', 'input', 'description', 'error']}
            {...input('authors', [])}
          />
        )}
        {use === 'shared_bot' && <ChannelDefaults form={form} agents={agents} />}
      </SimpleGrid>
    </Section>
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
