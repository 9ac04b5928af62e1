import { Badge, Button, Code, Switch } from '@mantine/core';
import { Boxes, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { api, dataOf, type Schemas } from '../../api/client';
import { PriceText } from '../../catalog/price';
import { useAction } from '../../ui/action';
import { confirmAction, DeleteButton } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { SearchBox } from '../../ui/search-box';
import { Section } from '../../ui/section';
import type { Stops } from '../../ui/stops';
import { PagedTable, RowActions } from '../../ui/table';
import { envText, isEmbedded } from '../models/model-values';
import { useWords, type Words } from './words';

type PublicModel = Schemas['PublicModelDto'];

export function PublicModels(): ReactNode {
  const t: Words = useWords();
  const [search, setSearch] = useState<string>();
  return (
    <Section
      title={t.publicModels}
      description={t.publicModelsHint}
      flush
      actions={
        <>
          <SearchBox onSearch={setSearch} />
          <Button size="xs" component={Link} to="/admin/publish" leftSection={<Plus />}>
            {t.publishModel}
          </Button>
        </>
      }
    >
      <PagedTable<PublicModel>
        label={t.publicModels}
        queryKey={['public-models', search]}
        load={(query) => api.GET('/api/admin/public-models', { params: { query: { ...query, search } } })}
        rowKey={({ id }) => id}
        empty={<Empty icon={Boxes} title={t.noPublicModels} />}
        columns={[
          {
            title: t.name,
            cell: ({ id, name, display_name }) => (
              <Named name={display_name ?? name} detail={name} to={`/admin/models/${id}`} />
            ),
          },
          { title: t.model, wide: true, wraps: true, cell: ({ json }) => <Code>{envText(json, 'model_id')}</Code> },
          { title: t.audience, cell: (model) => <Audience {...model} /> },
          { title: t.price, wide: true, cell: ({ json }) => <PriceText price={json.spec.price} isPublic /> },
          { title: t.active, cell: (model) => <ActiveSwitch {...model} /> },
          {
            title: t.actions,
            right: true,
            cell: ({ id, name, json }) => (
              <RowActions>
                <DeleteButton
                  name={name}
                  consequence={
                    isEmbedded({ base_url: envText(json, 'base_url') }) ? t.deleteEmbeddedHint(name) : t.deleteModelHint
                  }
                  stops={() => stopsOf(id)}
                  send={() => api.DELETE('/api/admin/public-models/{id}', { params: { path: { id } } })}
                />
              </RowActions>
            ),
          },
        ]}
      />
    </Section>
  );
}

async function stopsOf(id: number): Promise<Stops> {
  const { usedBy } = await dataOf(api.GET('/api/admin/public-models/{id}/used-by', { params: { path: { id } } }));
  return { items: usedBy };
}

function ActiveSwitch({ id, name, is_active }: PublicModel): ReactNode {
  const t: Words = useWords();
  const send = (): Promise<unknown> =>
    api.PUT('/api/admin/public-models/{id}', { params: { path: { id } }, body: { is_active: !is_active } });
  const { mutate: switchOn } = useAction(send);
  const switchOff = (): void =>
    confirmAction(t.confirmSwitchOff(name), {
      consequence: t.switchOffHint,
      stops: () => stopsOf(id),
      label: t.switchOff,
      send,
    });
  return (
    <Switch aria-label={t.isActive(name)} checked={is_active} onChange={() => (is_active ? switchOff() : switchOn())} />
  );
}

function Audience({ is_visible, json: { spec } }: PublicModel): ReactNode {
  const t: Words = useWords();
  if (!is_visible || (spec.modelType === 'decision' && !spec.isWeworkAvailable))
    return <Badge color="gray">{t.hidden}</Badge>;
  if (spec.allowedUsersEnabled) return <Badge color="yellow">{t.whitelisted(spec.allowedUsers?.length ?? 0)}</Badge>;
  return <Badge color="green">{t.everyone}</Badge>;
}
