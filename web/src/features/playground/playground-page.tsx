import { Alert, Button, Group, Paper, Text } from '@mantine/core';
import { Boxes, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useCatalog } from '../../catalog/catalog';
import { PERSONAL, useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Playground } from './playground';
import { useWords, type Words } from './words';

export function PlaygroundPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  // Anyone may add a model of their own.
  const addProvider: ReactNode = (
    <Button component={Link} to={can('create') ? '/new/model' : `/new/model?namespace=${PERSONAL}`} size="xs">
      {t.addProvider}
    </Button>
  );
  return (
    <Page title={t.title} description={t.intro}>
      <Loaded query={useCatalog()}>
        {(catalog) =>
          catalog.models.length === 0 ? (
            <Paper>
              <Empty icon={Boxes} title={t.noModels} description={t.noModelsHint}>
                {addProvider}
              </Empty>
            </Paper>
          ) : (
            <>
              {catalog.models.every(({ type, modelId }) => type === 'public' && modelId === 'embedded') && (
                <Alert role="note" icon={<Sparkles />} title={t.nextStep} p="sm">
                  <Group justify="space-between" gap="xs">
                    <Text flex="1 1 18rem">{t.nextStepHint}</Text>
                    {addProvider}
                  </Group>
                </Alert>
              )}
              <Playground catalog={catalog} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
