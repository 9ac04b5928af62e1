import { Button } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { api, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { addressOf } from '../../../resources/links';
import { useSession } from '../../../session/session';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import { useWords, type Words } from '../words';
import { DriftSection } from './drift-section';
import { ShadowSection } from './shadow-section';

export function WatchPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const name: string = useParams().name!;
  const query: UseQueryResult<Schemas['DriftDto']> = useApi(
    ['drift-of', namespace, name],
    () => api.GET('/api/v1/namespaces/{namespace}/bindings/{name}/drift', { params: { path: { namespace, name } } }),
    { refetchInterval: 10_000 },
  );
  return (
    <Page
      title={name}
      back={{ to: '/lab/live', label: t.live }}
      actions={
        <Button component={Link} to={addressOf.binding(name)} variant="default">
          {t.openBinding}
        </Button>
      }
    >
      <Loaded query={query}>
        {({ steps }) => (
          <>
            {steps.map((step) => (
              <DriftSection key={step.step} {...step} />
            ))}
            <ShadowSection name={name} steps={steps} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
