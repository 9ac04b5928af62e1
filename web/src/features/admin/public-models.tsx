import { Badge, Button, Code, Switch } from '@mantine/core';
import { Boxes, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { useAction } from '../../ui/action';
import { DeleteButton } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { SearchBox } from '../../ui/search-box';
import { Section } from '../../ui/section';
import { PagedTable, RowActions } from '../../ui/table';
import { envText } from '../models/model-values';
import { useWords, type Words } from './words';

type PublicModel = Schemas['PublicModelDto'];

export function PublicModels(): ReactNode {
  const t: Words = useWords();
  const { dollars } = useFormats();
  const [search, setSearch] = useState<string>();
  const { mutate: toggle } = useAction(({ id, is_active }: PublicModel) =>
    api.PUT('/api/admin/public-models/{id}', { params: { path: { id } }, body: { is_active: !is_active } }),
  );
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
          { title: t.model, wide: true, cell: ({ json }) => <Code>{envText(json, 'model_id')}</Code> },
          { title: t.audience, cell: (model) => <Audience {...model} /> },
          {
            title: t.price,
            wide: true,
            cell: ({
              json: {
                spec: { price },
              },
            }) => (price ? t.priceOf(dollars(price.input), dollars(price.output ?? 0)) : t.free),
          },
          {
            title: t.active,
            cell: (model) => (
              <Switch aria-label={t.isActive(model.name)} checked={model.is_active} onChange={() => toggle(model)} />
            ),
          },
          {
            title: t.actions,
            right: true,
            cell: ({ id, name }) => (
              <RowActions>
                <DeleteButton
                  name={name}
                  consequence={t.deleteModelHint}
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

function Audience({ is_visible, json: { spec } }: PublicModel): ReactNode {
  const t: Words = useWords();
  if (!is_visible || (spec.modelType === 'decision' && !spec.isWeworkAvailable))
    return <Badge color="gray">{t.hidden}</Badge>;
  if (spec.allowedUsersEnabled) return <Badge color="yellow">{t.whitelisted(spec.allowedUsers?.length ?? 0)}</Badge>;
  return <Badge color="green">{t.everyone}</Badge>;
}
