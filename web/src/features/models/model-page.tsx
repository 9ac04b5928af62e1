import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { api, dataOf } from '../../api/client';
import { useApi } from '../../api/queries';
import { useSession } from '../../session/session';
import { NoAccess } from '../../shell/dead-ends';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { ModelForm } from './model-form';
import type { ModelDocument } from './model-values';
import { useWords, type Words } from './words';

const LIST: string = '/models';

export function NewModelPage(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  if (!can('create')) return <NoAccess />;
  return (
    <Page title={t.addModel} back={{ to: LIST, label: t.title }}>
      <ModelForm
        list={LIST}
        send={(_name, body) =>
          dataOf(api.POST('/api/v1/namespaces/{namespace}/models', { params: { path: { namespace } }, body }))
        }
      />
    </Page>
  );
}

export function ModelPage(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const name: string = useParams().name!;
  const model: UseQueryResult<ModelDocument> = useApi(['model', namespace, name], () =>
    api.GET('/api/v1/namespaces/{namespace}/models/{name}', { params: { path: { namespace, name } } }),
  );
  return (
    <Page title={model.data?.metadata?.displayName || name} back={{ to: LIST, label: t.title }}>
      <Loaded query={model}>
        {(document) => (
          <ModelForm
            key={name}
            saved={{ name: document.metadata!.name!, document }}
            isReadOnly={!can('update')}
            list={LIST}
            send={(_name, body) =>
              dataOf(
                api.PUT('/api/v1/namespaces/{namespace}/models/{name}', {
                  params: { path: { namespace, name } },
                  body,
                }),
              )
            }
          />
        )}
      </Loaded>
    </Page>
  );
}
