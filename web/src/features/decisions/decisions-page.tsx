import { Box, Button, Paper, Text, Title } from '@mantine/core';
import { Plus, Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { addressOf } from '../../resources/links';
import { useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Page } from '../../ui/page';
import { SearchBox } from '../../ui/search-box';
import { DataTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { type Decision, useModelName } from './decision';
import { Drafts } from './drafts';
import { Starters } from './starters';
import { StatusBadge } from './status-badge';
import { useWords, type Words } from './words';

export function DecisionsPage(): ReactNode {
  const t: Words = useWords();
  const mayCreate: boolean = useSession().can('create');
  const none: ReactNode = mayCreate ? (
    <>
      <div>
        <Title order={2}>{t.starters}</Title>
        <Text c="dimmed">{t.startersHint}</Text>
      </div>
      <Starters />
    </>
  ) : (
    <Paper>
      <Empty icon={Scale} title={t.noDecisions} description={t.noDecisionsHint} />
    </Paper>
  );
  return (
    <Page
      title={t.title}
      description={t.intro}
      actions={
        mayCreate && (
          <>
            <Button component={Link} to="/new/starter" variant="default">
              {t.starters}
            </Button>
            <Button component={Link} to="/new/decision" leftSection={<Plus />}>
              {t.newDecision}
            </Button>
          </>
        )
      }
    >
      <Drafts />
      <Loaded query={useResources('decisions')}>
        {(items) => (items.length === 0 ? none : <DecisionTable decisions={items} />)}
      </Loaded>
    </Page>
  );
}

function DecisionTable({ decisions }: { decisions: readonly Decision[] }): ReactNode {
  const t: Words = useWords();
  const modelNameOf: (decision: Decision) => string = useModelName();
  const [search = '', setSearch] = useState<string>();
  const isFound = ({ metadata, spec }: Decision): boolean =>
    [metadata.name, metadata.displayName, spec.description].some((text) =>
      text?.toLowerCase().includes(search.toLowerCase()),
    );
  return (
    <Paper>
      <Box m="md" mb={4} maw={280}>
        <SearchBox onSearch={setSearch} />
      </Box>
      <DataTable
        label={t.title}
        rows={decisions.filter(isFound)}
        rowKey={({ metadata }) => metadata.name}
        columns={[
          {
            title: t.name,
            cell: ({ metadata, spec }) => (
              <Named
                name={metadata.displayName || metadata.name}
                to={addressOf.decision(metadata.name)}
                detail={[metadata.displayName && metadata.name, spec.description].filter(Boolean).join(' · ')}
              />
            ),
          },
          { title: t.type, wide: true, cell: ({ spec }) => t.questionTypes[spec.question.type] },
          { title: t.model, wide: true, wraps: true, cell: modelNameOf },
          { title: t.status, cell: ({ status }) => <StatusBadge status={status} /> },
          { title: t.version, wide: true, right: true, cell: ({ status }) => status.version },
          { title: t.usedBy, wide: true, right: true, cell: ({ status }) => status.usedBy.length },
          { title: t.updated, wide: true, right: true, cell: ({ status }) => <Time at={status.updatedAt} /> },
        ]}
      />
    </Paper>
  );
}
