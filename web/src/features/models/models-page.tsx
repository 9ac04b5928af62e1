import { Badge, Button, Code, Group } from '@mantine/core';
import { Boxes, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, dataOf, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { type CatalogModel, useCatalog, useSdkModels } from '../../catalog/catalog';
import { PriceText } from '../../catalog/price';
import { useSession } from '../../session/session';
import { CopyButton } from '../../ui/copy';
import { DeleteButton } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Page } from '../../ui/page';
import { Section } from '../../ui/section';
import { DataTable, RowActions } from '../../ui/table';
import { envText } from './model-values';
import { PROTOCOLS } from './presets';
import { useWords, type Words } from './words';

export function ModelsPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  return (
    <Page
      title={t.title}
      description={t.intro}
      actions={
        can('create') && (
          <Button component={Link} to="/new/model" leftSection={<Plus />}>
            {t.addModel}
          </Button>
        )
      }
    >
      {can('read') && <OwnModels />}
      <OtherModels />
      <ChatModels />
    </Page>
  );
}

function OwnModels(): ReactNode {
  const t: Words = useWords();
  const { namespace, isTeam, can } = useSession();
  const title: string = isTeam ? t.teamModels : t.ownModels;
  return (
    <Section title={title} flush>
      <Loaded
        query={useApi(['models', namespace], () =>
          api.GET('/api/v1/namespaces/{namespace}/models', { params: { path: { namespace } } }),
        )}
      >
        {({ items }) => (
          <DataTable
            label={title}
            rows={items.map((model) => ({ ...model, name: model.metadata!.name! }))}
            rowKey={({ name }) => name}
            empty={<Empty icon={Boxes} title={t.noModels} description={can('create') ? t.noModelsHint : undefined} />}
            columns={[
              {
                title: t.name,
                cell: ({ name, metadata }) => (
                  <Named
                    name={metadata?.displayName || name}
                    detail={name}
                    to={`/models/${encodeURIComponent(name)}`}
                  />
                ),
              },
              { title: t.modelId, wide: true, wraps: true, cell: (model) => <Code>{envText(model, 'model_id')}</Code> },
              { title: t.price, wide: true, cell: ({ spec }) => <PriceText price={spec.price} /> },
              { title: t.baseUrl, wide: true, wraps: true, cell: (model) => envText(model, 'base_url') },
              {
                title: t.status,
                cell: ({ spec }) =>
                  spec.modelType === 'decision' && spec.isWeworkAvailable ? (
                    <Badge color="green">{t.available}</Badge>
                  ) : (
                    <Badge color="gray">{spec.modelType === 'decision' ? t.unavailable : spec.modelType}</Badge>
                  ),
              },
              can('delete') && {
                title: t.actions,
                right: true,
                cell: ({ name }) => (
                  <RowActions>
                    <DeleteButton
                      name={name}
                      consequence={t.deleteHint}
                      stops={async () => {
                        const { usedBy } = await dataOf(
                          api.GET('/api/v1/namespaces/{namespace}/models/{name}/used-by', {
                            params: { path: { namespace, name } },
                          }),
                        );
                        return { items: usedBy };
                      }}
                      send={() =>
                        api.DELETE('/api/v1/namespaces/{namespace}/models/{name}', {
                          params: { path: { namespace, name } },
                        })
                      }
                    />
                  </RowActions>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function OtherModels(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const isListedAbove = (model: CatalogModel): boolean =>
    can('read') && model.type !== 'public' && model.namespace === namespace;
  return (
    <Section title={t.otherModels} description={t.otherModelsHint} flush>
      <Loaded query={useCatalog()}>
        {({ models }) => (
          <DataTable
            label={t.otherModels}
            rows={models.filter((model) => !isListedAbove(model))}
            rowKey={({ id }) => id}
            empty={<Empty icon={Boxes} title={t.noOtherModels} />}
            columns={[
              { title: t.name, cell: ({ displayName }) => <Named name={displayName} /> },
              {
                title: t.owner,
                wraps: true,
                cell: (model) => ({ user: t.personal, group: model.namespace, public: t.public })[model.type],
              },
              { title: t.modelId, wide: true, wraps: true, cell: ({ modelId }) => <Code>{modelId}</Code> },
              { title: t.price, cell: ({ price, type }) => <PriceText price={price} isPublic={type === 'public'} /> },
              { title: t.protocol, wide: true, cell: ({ protocol }) => PROTOCOLS[protocol] },
              {
                title: t.catalogId,
                wide: true,
                right: true,
                cell: ({ id }) => (
                  <Group gap={4} justify="flex-end" wrap="nowrap">
                    <Code title={id}>{id.slice(0, 8)}…</Code>
                    <CopyButton value={id} />
                  </Group>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

/** Shows nothing while there is none. */
function ChatModels(): ReactNode {
  const t: Words = useWords();
  const chat: Schemas['OpenAiModelDto'][] =
    useSdkModels().data?.data.filter(({ model_type }) => model_type === 'llm') ?? [];
  return (
    chat.length > 0 && (
      <Section title={t.chatModels} description={t.chatModelsHint} flush>
        <DataTable
          label={t.chatModels}
          rows={chat}
          rowKey={({ catalog_id }) => catalog_id}
          columns={[
            { title: t.name, cell: ({ id }) => <Named name={id} /> },
            {
              title: t.price,
              cell: ({ price, owned_by }) => <PriceText price={price} isPublic={owned_by === 'public'} />,
            },
          ]}
        />
      </Section>
    )
  );
}
