import { Wallet } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Section } from '../../ui/section';
import { CursorTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { useWords, type Words } from './words';

export function Ledger(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { dollars } = useFormats();
  return (
    <Section title={t.ledger} flush>
      <CursorTable<Schemas['LedgerEntryDto']>
        label={t.ledger}
        queryKey={['ledger', namespace]}
        load={(query) => api.GET('/api/v1/namespaces/{namespace}/ledger', { params: { path: { namespace }, query } })}
        rowKey={({ id }) => id}
        empty={<Empty icon={Wallet} title={t.noLedger} />}
        columns={[
          { title: t.entry, cell: ({ kind }) => t.entryKinds[kind] },
          { title: t.description, wraps: true, cell: ({ modelName, note }) => modelName ?? note },
          { title: t.time, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          { title: t.amount, right: true, cell: ({ amount }) => dollars(amount) },
        ]}
      />
    </Section>
  );
}
