import { Button, Fieldset, Group, Paper, type PaperProps, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useIsMutating } from '@tanstack/react-query';
import { type ReactNode, type RefObject, useRef, useState } from 'react';
import { type NavigateFunction, useNavigate } from 'react-router';
import { type Chain, stepsOf, type Use } from '../../../../../src/workbench/rules/chain';
import { ApiFailure, hasCode } from '../../../api/failure';
import { addressOf } from '../../../resources/links';
import { type Resource, useWrites } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { Columns } from '../../../ui/columns';
import { useFilter } from '../../../ui/filter';
import { Form, showAtInputs } from '../../../ui/form';
import { LeaveGuard } from '../../../ui/leave-guard';
import { chainOf, type Draft, type DraftForm, newDraft, type Spec, specOf } from './draft';
import { OptionsSection } from './options-section';
import { PlaceSection } from './place-section';
import { ReplaySection } from './replay-section';
import { RulesSection } from './rules-section';
import { type Tried, TrySection } from './try-section';
import { UseSection } from './use-section';
import { useWords, type Words } from './words';

type Binding = Resource<'bindings'>;

const PLACES: Readonly<Record<Use, keyof Spec>> = {
  channel: 'channels',
  shared_bot: 'channels',
  repository: 'repository',
  runtime: 'agent',
};

const FLOATING: PaperProps = { p: 'xs', pl: 'md', pos: 'sticky', bottom: 12, shadow: 'md', style: { zIndex: 5 } };

interface BindingEditorProps {
  readonly binding?: Binding;
  readonly decisions: readonly Resource<'decisions'>[];
  readonly agents: readonly string[];
}

export function BindingEditor({ binding, decisions, agents }: BindingEditorProps): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { save } = useWrites('bindings');
  const navigate: NavigateFunction = useNavigate();
  const [asked] = useFilter('decision');
  // The version that the edit started from, so that a save cannot undo someone else's unseen.
  const [base, setBase] = useState(binding);
  const [tried, setTried] = useState<Tried>();
  const inputs: RefObject<HTMLFieldSetElement | null> = useRef(null);
  const form: DraftForm = useForm<Draft>({
    initialValues: binding ? draftOf(binding) : firstDraft(decisions.find(({ metadata }) => metadata.name === asked)),
  });
  const spec: Spec = specOf(form.values);
  const isEdited: boolean = JSON.stringify(form.values) !== JSON.stringify(form.getInitialValues());
  const isTryCurrent: boolean = JSON.stringify(tried?.spec) === JSON.stringify(spec);
  const mayTry: boolean = can('update') || isFreeToAsk(spec, decisions);
  const startFrom = (saved: Binding): void => {
    setBase(saved);
    form.setInitialValues(draftOf(saved));
    form.reset();
  };
  return (
    <Columns
      aside={
        <>
          {mayTry && (
            <TrySection
              name={form.values.name}
              spec={spec}
              agents={agents}
              sample={decisions.find(({ metadata }) => metadata.name === spec.decision)?.spec.sample}
              tried={tried && { ...tried, isCurrent: isTryCurrent }}
              onTried={setTried}
              onRefused={(error) => showAtInputs(error, form, inputs.current)}
            />
          )}
          {can('update') && base?.spec.decision && spec.decision && (
            <ReplaySection name={base.metadata.name} spec={spec} />
          )}
        </>
      }
    >
      <Form
        form={form}
        send={(values) =>
          save(values.name, specOf(values), base).catch((error: unknown) => Promise.reject(atField(error, values)))
        }
        onDone={(saved) => {
          startFrom(saved);
          notify(t.saved);
          if (!binding) void navigate(addressOf.binding(saved.metadata.name), { replace: true });
        }}
        submitLabel={null}
      >
        <Fieldset ref={inputs} variant="unstyled" miw={0} disabled={!can('update')}>
          <Stack gap="lg">
            {!binding && <UseSection form={form} decisions={decisions} />}
            <PlaceSection form={form} agents={agents} />
            <RulesSection
              form={form}
              decisions={decisions}
              agents={agents}
              matched={isTryCurrent ? tried!.evaluation.matched : []}
            />
            <OptionsSection form={form} />
          </Stack>
        </Fieldset>
        {can('update') && <SaveBar isEdited={isEdited} onDiscard={binding && ((): void => startFrom(binding))} />}
      </Form>
      <LeaveGuard form={form} />
    </Columns>
  );
}

/** Saving is offered with no edit too, since that is how a review is confirmed. */
function SaveBar({ isEdited, onDiscard }: { isEdited: boolean; onDiscard?: () => void }): ReactNode {
  const t: Words = useWords();
  const isBusy: boolean = useIsMutating() > 0;
  return (
    <Paper withBorder={isEdited} {...(isEdited ? FLOATING : { bg: 'transparent' })}>
      <Group gap="xs" justify="flex-end">
        <Text c="dimmed" mr="auto">
          {isEdited && t.unsavedChanges}
        </Text>
        {isEdited && onDiscard && (
          <Button variant="default" onClick={onDiscard}>
            {t.discard}
          </Button>
        )}
        <Button type="submit" disabled={isBusy}>
          {onDiscard ? t.save : t.create}
        </Button>
      </Group>
    </Paper>
  );
}

/** A Reporter may ask only decisions that they can see, and that draw on no balance or key. */
function isFreeToAsk(spec: Spec, decisions: BindingEditorProps['decisions']): boolean {
  const chain: Chain | undefined = chainOf(spec);
  return [...(chain ? stepsOf(chain).values() : [])].every(({ decision }) =>
    decisions.some(({ metadata, status }) => metadata.name === decision && status.payment === 'none'),
  );
}

/** The server refuses a taken name, and a place that another binding has, without naming a field. */
function atField(error: unknown, { use }: Draft): unknown {
  if (hasCode(error, 'name_taken')) return ApiFailure.at(['name'], error.message);
  return hasCode(error, 'place_taken') ? ApiFailure.at([PLACES[use]], error.message) : error;
}

function draftOf({ metadata, spec }: Binding): Draft {
  return { name: metadata.name, ...spec };
}

/** A choice is most often among agents, and the others decide whether one agent is woken. */
function firstDraft(decision?: Resource<'decisions'>): Draft {
  return newDraft('', decision?.spec.question.type === 'choice' ? 'shared_bot' : 'channel', decision);
}
