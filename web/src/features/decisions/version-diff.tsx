import { NativeSelect, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import { useSession } from '../../session/session';
import { Change } from '../../ui/change';
import { Loaded } from '../../ui/loaded';
import { Section } from '../../ui/section';
import { useWords, type Words } from './words';

export function VersionDiff({ name, to, latest }: { name: string; to: number; latest: number }): ReactNode {
  const t: Words = useWords();
  const [from, setFrom] = useState(Math.max(1, to - 1));
  const versions: string[] = Array.from({ length: latest }, (_, index) => String(latest - index));
  return (
    <Section
      title={t.changesIn(to)}
      actions={
        latest > 1 && (
          <>
            <Text size="xs" c="dimmed">
              {t.comparedWith}
            </Text>
            <NativeSelect
              size="xs"
              aria-label={t.comparedWith}
              data={versions}
              value={from}
              onChange={({ target }) => setFrom(Number(target.value))}
            />
          </>
        )
      }
    >
      {to === 1 && from === 1 ? <Text c="dimmed">{t.firstVersion}</Text> : <Changes name={name} from={from} to={to} />}
    </Section>
  );
}

function Changes({ name, from, to }: { name: string; from: number; to: number }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  return (
    <Loaded
      query={useApi(['diff', namespace, name, from, to], () =>
        api.GET('/api/v1/namespaces/{namespace}/decisions/{name}/diff', {
          params: { path: { namespace, name }, query: { from, to } },
        }),
      )}
    >
      {({ changes }) => (
        <Stack>
          {changes.length === 0 && <Text c="dimmed">{t.noChanges}</Text>}
          {changes.map((change, index) => (
            <Change key={index} {...change} badge={t.changeKinds[change.kind]} />
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
