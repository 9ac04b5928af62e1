import { Button, Fieldset, Group, Paper, type PaperProps, Stack, Text } from '@mantine/core';
import { useIsMutating } from '@tanstack/react-query';
import { type ReactNode, type RefObject, useRef, useState } from 'react';
import { type NavigateFunction, useNavigate, useSearchParams } from 'react-router';
import { type Chain, stepsOf, type Use } from '../../../../../src/workbench/rules/chain';
import { ApiFailure, hasCode } from '../../../api/failure';
import { addressOf } from '../../../resources/links';
import { namesOf, type Resource, useWrites } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { Columns } from '../../../ui/columns';
import { isSame } from '../../../ui/differences';
import { type Edit, useEdit } from '../../../ui/edit';
import { Form, showAtInputs } from '../../../ui/form';
import { LeaveGuard } from '../../../ui/leave-guard';
import type { Draft, Spec } from '../uses/console-use';
import { consoleUseOf } from '../uses/uses';
import { chainOf, newDraft, specOf } from './draft';
import { type Wanted, wantedIn } from './new-binding-address';
import { OptionsSection } from './options-section';
import { PlaceSection } from './place-section';
import { ReplaySection } from './replay-section';
import { RulesSection } from './rules-section';
import { type Tried, TrySection } from './try-section';
import { UseSection } from './use-section';
import { Warnings } from './warnings';
import { useWords, type Words } from './words';

type Binding = Resource<'bindings'>;
type BindingEdit = Edit<Draft, Binding | undefined>;

const FLOATING: PaperProps = { p: 'xs', pl: 'md', pos: 'sticky', bottom: 12, shadow: 'md', style: { zIndex: 5 } };

interface BindingEditorProps {
  readonly binding?: Binding;
  readonly decisions: readonly Resource<'decisions'>[];
  readonly agents: readonly Resource<'agents'>[];
}

export function BindingEditor({ binding, decisions, agents: savedAgents }: BindingEditorProps): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { save } = useWrites('bindings');
  const navigate: NavigateFunction = useNavigate();
  const wanted: Wanted = wantedIn(useSearchParams()[0]);
  const [tried, setTried] = useState<Tried>();
  const inputs: RefObject<HTMLFieldSetElement | null> = useRef(null);
  const form: BindingEdit = useEdit(binding, (saved) => (saved ? draftOf(saved) : firstDraft(wanted, decisions)));
  const agents: string[] = namesOf(savedAgents);
  const spec: Spec = specOf(form.values);
  const mayTry: boolean = can('update') || isFreeToAsk(spec, decisions);
  const onSaved = ({ metadata: { name } }: Binding): void => {
    notify(t.saved);
    if (binding === undefined)
      void navigate(wanted.event ? addressOf.story(wanted.event) : addressOf.binding(name), { replace: true });
  };
  return (
    <Columns
      aside={
        <>
          {mayTry && (
            <TrySection
              key={spec.use}
              name={form.values.name}
              spec={spec}
              agents={agents}
              sample={decisions.find(({ metadata }) => metadata.name === spec.decision)?.spec.sample}
              onTried={setTried}
              onRefused={(error) => showAtInputs(error, form, inputs.current)}
            />
          )}
          {binding?.spec.decision && spec.decision && <ReplaySection name={binding.metadata.name} spec={spec} />}
        </>
      }
    >
      <Form
        form={form}
        send={(values) =>
          save(values.name, specOf(values), form.base).then(withoutWarnings, (error: unknown) =>
            Promise.reject(atField(error, values)),
          )
        }
        onDone={onSaved}
        conflictAt={binding ? undefined : 'name'}
        submitLabel={null}
      >
        <Fieldset ref={inputs} variant="unstyled" miw={0} disabled={!can('update')}>
          <Stack gap="lg">
            {!binding && <UseSection form={form} decisions={decisions} />}
            <PlaceSection form={form} agents={agents} />
            <Warnings spec={spec} agents={savedAgents} />
            <RulesSection
              form={form}
              decisions={decisions}
              agents={agents}
              matched={tried && isSame(tried.spec, spec) ? tried.evaluation.matched : []}
            />
            <OptionsSection form={form} />
          </Stack>
        </Fieldset>
        {can('update') && <SaveBar form={form} />}
      </Form>
      <LeaveGuard form={form} />
    </Columns>
  );
}

/** Saving is offered with no edit too, since that is how a review is confirmed. */
function SaveBar({ form: { base, isEdited, discard, conflict } }: { form: BindingEdit }): ReactNode {
  const t: Words = useWords();
  const isBusy: boolean = useIsMutating() > 0;
  return (
    <Paper withBorder={isEdited} {...(isEdited ? FLOATING : { bg: 'transparent' })}>
      <Group gap="xs" justify="flex-end">
        <Text c="dimmed" mr="auto">
          {isEdited && t.unsavedChanges}
        </Text>
        {isEdited && base && (
          <Button variant="default" onClick={discard}>
            {t.discard}
          </Button>
        )}
        <Button type="submit" disabled={isBusy || conflict !== undefined}>
          {base ? t.save : t.create}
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

/** The server refuses a place that another binding has without naming a field. */
function atField(error: unknown, draft: Draft): unknown {
  return hasCode(error, 'place_taken') ? ApiFailure.at([consoleUseOf(draft).placeField], error.message) : error;
}

/** The editor shows them in the user's language as they type, so the form need not. */
function withoutWarnings(saved: Binding): Binding {
  return { ...saved, status: { ...saved.status, warnings: undefined } };
}

function draftOf({ metadata, spec }: Binding): Draft {
  return { name: metadata.name, ...spec };
}

/** A choice is most often among agents, and the others decide whether one agent is woken. */
function firstDraft({ decision: name, place }: Wanted, decisions: BindingEditorProps['decisions']): Draft {
  const decision: Resource<'decisions'> | undefined = decisions.find(({ metadata }) => metadata.name === name);
  const inChat: Use = decision?.spec.question.type === 'choice' ? 'shared_bot' : 'channel';
  return newDraft('', place?.repository === undefined ? inChat : 'repository', decision, place);
}
