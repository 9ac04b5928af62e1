import { Badge, Group, Text } from '@mantine/core';
import { ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { useSession } from '../../session/session';
import { NoAccess } from '../../shell/dead-ends';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { Named } from '../../ui/named';
import { SearchBox } from '../../ui/search-box';
import { Section } from '../../ui/section';
import { CursorTable } from '../../ui/table';
import { useWords, type Words } from './words';

type Entry = Schemas['AuditEntryDto'];

interface AuditQuery {
  readonly cursor?: number;
  readonly limit: number;
  readonly kind?: string;
  readonly name?: string;
  readonly actor?: string;
}

interface AuditLogProps {
  /** Left out for the whole server's. */
  readonly namespace?: string;
  readonly load: (query: AuditQuery) => Promise<{ data?: Schemas['AuditEntryPageDto'] }>;
}

const PUBLIC_NAMESPACE_ID: number = 1;

const COLOURS: Readonly<Record<Entry['action'], string>> = {
  created: 'green',
  updated: 'indigo',
  deleted: 'red',
  secrets_renewed: 'yellow',
  topped_up: 'green',
};

export function NamespaceAuditLog(): ReactNode {
  const { namespace, can } = useSession();
  if (!can('administer')) return <NoAccess />;
  return (
    <AuditLog
      namespace={namespace}
      load={(query) => api.GET('/api/v1/namespaces/{namespace}/audit', { params: { path: { namespace }, query } })}
    />
  );
}

export function ServerAuditLog(): ReactNode {
  return <AuditLog load={(query) => api.GET('/api/admin/audit', { params: { query } })} />;
}

function AuditLog({ namespace, load }: AuditLogProps): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  const [kind] = useFilter('kind');
  const [name, setName] = useState<string>();
  const [actor, setActor] = useState<string>();
  const placeOf = ({ team, user, namespaceId }: Entry): string =>
    team ?? (user ? `${t.personal} · ${user}` : namespaceId === PUBLIC_NAMESPACE_ID ? t.public : t.deletedTeam);
  const actorOf = (entry: Entry): string => (entry.actorId === null && t.actors[entry.actor]) || entry.actor;
  return (
    <Section title={t.title} description={t.hint} flush>
      <Group gap="xs" px="md" pb="xs">
        <Filter name="kind" label={t.kind} data={optionsOf(t.kinds as Record<string, string>)} />
        <SearchBox size="sm" label={t.exactName} onSearch={setName} />
        <SearchBox size="sm" label={t.exactActor} onSearch={setActor} />
      </Group>
      <CursorTable<Entry>
        label={t.title}
        queryKey={['audit', namespace, kind, name, actor]}
        load={(page) => load({ ...page, kind, name, actor })}
        rowKey={({ id }) => id}
        empty={<Empty icon={ScrollText} title={t.noEntries} />}
        columns={[
          { title: t.what, cell: (entry) => <Named name={entry.name} detail={t.kinds[entry.kind] ?? entry.kind} /> },
          namespace === undefined && { title: t.namespace, wide: true, wraps: true, cell: placeOf },
          { title: t.change, wraps: true, cell: (entry) => <Change {...entry} /> },
          {
            title: t.actor,
            wraps: true,
            cell: (entry) => (
              <>
                <Text>{actorOf(entry)}</Text>
                <Text size="xs" c="dimmed">
                  {time(entry.at)}
                </Text>
              </>
            ),
          },
        ]}
      />
    </Section>
  );
}

function Change({ action, details }: Entry): ReactNode {
  const t: Words = useWords();
  const { dollars } = useFormats();

  function textOf(name: string, value: unknown): string {
    if (name === 'amount') return dollars(Number(value));
    if (typeof value === 'boolean') return value ? t.yes : t.no;
    if (Array.isArray(value)) return value.join(', ');
    const isRole: boolean = (name === 'role' || name === 'was') && Object.hasOwn(t.roles, String(value));
    return isRole ? t.roles[value as keyof Words['roles']] : String(value);
  }

  const facts: string[] = Object.entries(details)
    .filter(([name, value]) => name !== 'id' && value !== null && !(Array.isArray(value) && value.length === 0))
    .map(([name, value]) => `${t.details[name] ?? name}: ${textOf(name, value)}`);
  return (
    <>
      <Badge color={COLOURS[action]}>{t.changes[action]}</Badge>
      <Text size="xs" c="dimmed">
        {facts.join(' · ')}
      </Text>
    </>
  );
}
