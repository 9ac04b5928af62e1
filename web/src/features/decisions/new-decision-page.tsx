import { SimpleGrid } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { type NavigateFunction, useLocation, useNavigate } from 'react-router';
import { api } from '../../api/client';
import { type CatalogModel, useCatalog } from '../../catalog/catalog';
import { useDecisionModels } from '../../catalog/model-options';
import { addressOf } from '../../resources/links';
import { useSession } from '../../session/session';
import { NoAccess } from '../../shell/dead-ends';
import { Form } from '../../ui/form';
import { LeaveGuard } from '../../ui/leave-guard';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { SampleEditor } from '../../ui/sample-editor';
import { Section } from '../../ui/section';
import { DecisionFields } from './decision-fields';
import { BLANK_DECISION, bodyOf, type DecisionSeed, type DecisionValues } from './decision-values';
import { useWords, type Words } from './words';

export function NewDecisionPage(): ReactNode {
  const t: Words = useWords();
  const catalog: ReturnType<typeof useCatalog> = useCatalog();
  if (!useSession().can('create')) return <NoAccess />;
  return (
    <Page title={t.newDecision} back={{ to: '/decisions', label: t.title }}>
      <Loaded query={catalog}>{() => <NewDecisionForm />}</Loaded>
    </Page>
  );
}

function NewDecisionForm(): ReactNode {
  const t: Words = useWords();
  const navigate: NavigateFunction = useNavigate();
  const { namespace } = useSession();
  const seed: DecisionSeed = (useLocation().state as DecisionSeed | null) ?? {};
  const models: CatalogModel[] = useDecisionModels();
  const model: CatalogModel | undefined = models.find(({ id }) => id === seed.model) ?? models[0];
  const form: UseFormReturnType<DecisionValues> = useForm<DecisionValues>({
    initialValues: { ...BLANK_DECISION, ...seed, model: model?.id ?? null },
  });
  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
      <Form
        form={form}
        submitLabel={t.create}
        conflictAt="name"
        send={(values) =>
          api.POST('/api/v1/namespaces/{namespace}/decisions', {
            params: { path: { namespace } },
            body: bodyOf(values),
          })
        }
        onDone={() => {
          form.resetDirty();
          void navigate(addressOf.decision(form.getValues().name), { replace: true });
        }}
      >
        <DecisionFields form={form} />
      </Form>
      <Section title={t.conversation} description={t.conversationHintNew}>
        <SampleEditor value={form.values.sample} onChange={(sample) => form.setFieldValue('sample', sample)} />
      </Section>
      <LeaveGuard form={form} />
    </SimpleGrid>
  );
}
