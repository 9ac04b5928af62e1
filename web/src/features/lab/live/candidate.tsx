import { Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { objectOrEmpty } from '../../../../../src/platform/json/json-text';
import { api, type Schemas } from '../../../api/client';
import { useResource } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { Change } from '../../../ui/change';
import { confirmAction } from '../../../ui/dialogs';
import { Loaded } from '../../../ui/loaded';
import { useWords, type Words } from '../words';

type Shadow = Schemas['ShadowDto'];

/** What a shadow is testing: each field in which its candidate differs from what is live now. */
export function CandidateChanges(shadow: Shadow): ReactNode {
  const t: Words = useWords();
  if (!hasChanges(shadow)) return <Text c="dimmed">{t.sameAsLive}</Text>;
  return (
    <Stack gap="sm" role="group" aria-label={t.candidate}>
      <Changes title={t.inDecision(shadow.decision ?? '')} changes={shadow.decisionChanges} />
      <Changes title={t.inBinding(shadow.binding)} changes={shadow.bindingChanges} />
    </Stack>
  );
}

export function AdoptButton(shadow: Shadow): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { binding: name, decision, decisionChanges, revision } = shadow;
  const adopt = (): void =>
    confirmAction(t.adoptTitle, {
      consequence: (
        <Stack gap="sm">
          <Text>{t.adoptConsequence}</Text>
          <CandidateChanges {...shadow} />
          {decisionChanges.length > 0 && <OtherBindings decision={decision!} binding={name} />}
        </Stack>
      ),
      label: t.adopt,
      isHarmless: true,
      send: () =>
        api.POST('/api/v1/namespaces/{namespace}/bindings/{name}/shadow/adopt', {
          params: { path: { namespace, name } },
          body: { revision },
        }),
      onDone: () => notify(t.adopted),
    });
  return (
    hasChanges(shadow) && (
      <Button size="xs" onClick={adopt}>
        {t.adopt}
      </Button>
    )
  );
}

function hasChanges({ bindingChanges, decisionChanges }: Shadow): boolean {
  return bindingChanges.length + decisionChanges.length > 0;
}

function Changes({ title, changes }: { title: string; changes: readonly Schemas['ChangeDto'][] }): ReactNode {
  return (
    changes.length > 0 && (
      <>
        <Text fw={500} style={{ overflowWrap: 'anywhere' }}>
          {title}
        </Text>
        {changes.map(({ field, kind, before, after }) => {
          const readable = (value: unknown): unknown => (field === 'model' ? objectOrEmpty(value).name : value);
          return <Change key={`${field} ${kind}`} field={field} before={readable(before)} after={readable(after)} />;
        })}
      </>
    )
  );
}

/** A new version of a decision is used by all of its bindings, and the shadow tried it on only one. */
function OtherBindings({ decision, binding }: { decision: string; binding: string }): ReactNode {
  const t: Words = useWords();
  return (
    <Loaded query={useResource('decisions', decision)}>
      {({ status }) => {
        const others: string[] = status.usedBy.flatMap(({ kind, name }) =>
          kind === 'Binding' && name !== binding ? name : [],
        );
        return others.length > 0 && <Text fw={500}>{t.alsoChanges(others.join(', '))}</Text>;
      }}
    </Loaded>
  );
}
