import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { allPages, api, dataOf, type Schemas } from '../../api/client';
import { NotFound } from '../../shell/dead-ends';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { ModelForm } from '../models/model-form';
import { useWords, type Words } from './words';

const LIST: string = '/admin';

export function PublishPage(): ReactNode {
  const t: Words = useWords();
  return (
    <Page title={t.publishModel} back={{ to: LIST, label: t.publicModels }}>
      <ModelForm
        isPublic
        list={LIST}
        submitLabel={t.publish}
        send={async (name, json) => (await dataOf(api.POST('/api/admin/public-models', { body: { name, json } }))).json}
      />
    </Page>
  );
}

export function PublicModelPage(): ReactNode {
  const t: Words = useWords();
  const id: number = Number(useParams().id);
  // Only the list gives a public model's whole document.
  const all: UseQueryResult<Schemas['PublicModelDto'][]> = useQuery({
    queryKey: ['all-public-models'],
    queryFn: () =>
      allPages((page) => api.GET('/api/admin/public-models', { params: { query: { page, limit: 1000 } } })),
  });
  const model: Schemas['PublicModelDto'] | undefined = all.data?.find((each) => each.id === id);
  if (model === undefined) return <Loaded query={all}>{() => <NotFound />}</Loaded>;
  return (
    <Page title={model.display_name ?? model.name} back={{ to: LIST, label: t.publicModels }}>
      <ModelForm
        key={id}
        isPublic
        list={LIST}
        saved={{ name: model.name, document: model.json }}
        send={async (_name, json) =>
          (await dataOf(api.PUT('/api/admin/public-models/{id}', { params: { path: { id } }, body: { json } }))).json
        }
      />
    </Page>
  );
}
