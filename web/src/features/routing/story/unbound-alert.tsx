import { Alert, Button, Group, Select, Text } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Story } from '../../../records/story';
import { namesOf, type Resource, useResources, useWrites } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { closeDialog, openDialog } from '../../../ui/dialogs';
import { Form } from '../../../ui/form';
import { hasField, type Place } from '../editor/draft';
import { newBindingAddress } from '../editor/new-binding-address';
import { useWords, type Words } from './words';

type Binding = Resource<'bindings'>;

/** For a message from a place that no binding lists. */
export function UnboundAlert({ story }: { story: Story }): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { id, connector, conversation, repository } = story;
  const candidates: Binding[] | undefined = useResources('bindings').data?.filter(
    ({ spec }) => spec.connector === connector && hasField(spec, 'channels'),
  );
  const address: string = newBindingAddress(placeOf(story), id);
  const label: string = repository ? t.bindRepository : conversation.isDirect ? t.takeDirect : t.bindChannel;
  const ask = (): void =>
    openDialog(label, <AddPlace place={placeOf(story)} candidates={candidates!} newAddress={address} />);
  return (
    <Alert color="yellow" icon={<Unplug />} title={t.unbound(repository?.name ?? conversation.id)}>
      <Group gap="xs">
        <Text flex="1 1 14rem">{t.unboundHint}</Text>
        {candidates?.[0] && can('update') && (
          <Button size="xs" onClick={ask}>
            {label}
          </Button>
        )}
        {candidates?.length === 0 && can('create') && (
          <Button size="xs" component={Link} to={address}>
            {label}
          </Button>
        )}
      </Group>
    </Alert>
  );
}

function placeOf({ connector, conversation, repository }: Story): Place {
  if (repository) return { connector, repository: repository.name, events: repository.events };
  // Each person's direct conversation has an id of its own, so listing this one would bind no other.
  return conversation.isDirect ? { connector, directMessages: true } : { connector, channels: [conversation.id] };
}

interface AddPlaceProps {
  readonly place: Place;
  readonly candidates: readonly Binding[];
  readonly newAddress: string;
}

function AddPlace({ place, candidates, newAddress }: AddPlaceProps): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { save } = useWrites('bindings');
  const { data: newest = candidates } = useResources('bindings');
  const names: string[] = namesOf(candidates);
  const form: UseFormReturnType<{ binding: string }> = useForm({ initialValues: { binding: names[0]! } });
  const add = async ({ binding: name }: { binding: string }): Promise<void> => {
    const binding: Binding = [...newest, ...candidates].find(({ metadata }) => metadata.name === name)!;
    const channels: string[] = [...(binding.spec.channels ?? []), ...(place.channels ?? [])];
    await save(name, { ...binding.spec, ...place, channels }, binding);
  };
  return (
    <Form
      form={form}
      send={add}
      submitLabel={t.add}
      onDone={() => {
        closeDialog();
        notify(t.bound);
      }}
      onCancel={closeDialog}
      actions={
        can('create') && (
          <Button variant="subtle" component={Link} to={newAddress} onClick={closeDialog}>
            {t.newBinding}
          </Button>
        )
      }
    >
      <Select label={t.addTo} description={t.addToHint} data={names} {...form.getInputProps('binding')} />
    </Form>
  );
}
