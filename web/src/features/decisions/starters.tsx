import { Badge, Button, Group, Paper, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Link, type NavigateFunction, useNavigate } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import type { CatalogModel } from '../../catalog/catalog';
import { useDecisionModels } from '../../catalog/model-options';
import { ModelSelect } from '../../catalog/model-select';
import { addressOf } from '../../resources/links';
import { useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { NoAccess } from '../../shell/dead-ends';
import { useAction } from '../../ui/action';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { useWords, type Words } from './words';

export function StartersPage(): ReactNode {
  const t: Words = useWords();
  if (!useSession().can('create')) return <NoAccess />;
  return (
    <Page title={t.starters} description={t.startersHint} back={{ to: '/decisions', label: t.title }}>
      <Starters />
    </Page>
  );
}

export function Starters(): ReactNode {
  const models: CatalogModel[] = useDecisionModels();
  const [chosen, choose] = useState<string | null>(null);
  const model: string | undefined = chosen ?? models[0]?.id;
  return (
    <Loaded query={useApi(['starters'], () => api.GET('/api/v1/starters'))}>
      {({ items }) => (
        <>
          <ModelSelect maw={420} value={model ?? null} onChange={choose} />
          <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }}>
            {items.map((starter) => (
              <StarterCard key={starter.metadata!.name} {...starter} model={model} />
            ))}
          </SimpleGrid>
        </>
      )}
    </Loaded>
  );
}

function StarterCard({ metadata, spec, model }: Schemas['DecisionDto'] & { model?: string }): ReactNode {
  const t: Words = useWords();
  const navigate: NavigateFunction = useNavigate();
  const { namespace } = useSession();
  const starter: string = metadata!.name!;
  const isAdded: boolean =
    useResources('decisions').data?.some((decision) => decision.metadata.name === starter) ?? false;
  const { mutate: add, isPending } = useAction(
    () =>
      api.POST('/api/v1/namespaces/{namespace}/starters/{starter}', {
        params: { path: { namespace, starter } },
        body: { model },
      }),
    () => void navigate(addressOf.decision(starter)),
  );
  return (
    <Paper p="md" component="article" aria-label={metadata!.displayName}>
      <Stack gap="xs" h="100%" align="flex-start">
        <Group justify="space-between" w="100%" wrap="nowrap">
          <Title order={3}>{metadata!.displayName}</Title>
          <Badge color="gray">{t.questionTypes[spec.question.type]}</Badge>
        </Group>
        <Text c="dimmed" flex={1}>
          {spec.description}
        </Text>
        {isAdded ? (
          <Button size="xs" variant="default" component={Link} to={addressOf.decision(starter)}>
            {t.openAdded}
          </Button>
        ) : (
          <Button size="xs" variant="light" loading={isPending} onClick={() => add()}>
            {t.useStarter}
          </Button>
        )}
      </Stack>
    </Paper>
  );
}
