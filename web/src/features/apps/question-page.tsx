import { Alert, Button, SegmentedControl, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, type NavigateFunction, useNavigate, useParams } from 'react-router';
import { api, dataOf, type Schemas } from '../../api/client';
import { shown } from '../../api/json';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { instructionsOf } from '../../resources/answers';
import { addressOf, LinkTo } from '../../resources/links';
import { useSession } from '../../session/session';
import { notify } from '../../ui/action';
import { Columns } from '../../ui/columns';
import { ModelSelect } from '../../catalog/model-select';
import { CodeBlock } from '../../ui/copy';
import { closeDialog, DeleteButton, openDialog } from '../../ui/dialogs';
import { Facts } from '../../ui/figures';
import { optionsOf, useFilter } from '../../ui/filter';
import { Form } from '../../ui/form';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Section } from '../../ui/section';
import { AnswerHistogram } from './answer-histogram';
import { useWords, type Words } from './words';
type Found = Schemas['FoundQuestionDetailDto'];

export function QuestionPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const id: number = Number(useParams().id);
  const [wanted, setBy] = useFilter('by');
  const by: 'hour' | 'day' = wanted === 'hour' ? wanted : 'day';
  const query: UseQueryResult<Found> = useApi(
    ['questions', namespace, id, by],
    () =>
      api.GET('/api/v1/namespaces/{namespace}/questions/{id}', { params: { path: { namespace, id }, query: { by } } }),
    { refetchInterval: 15_000 },
  );
  const { data } = query;
  return (
    <Page
      title={data ? (data.question ? data.name : t.otherWordings) : t.question}
      description={data && (data.question ? instructionsOf(data.question) : t.otherWordingsHint)}
      back={{ to: '/apps/questions', label: t.questions }}
      actions={data && <Actions found={data} />}
    >
      <Loaded query={query}>
        {(found) => (
          <Columns aside={<Details found={found} />}>
            <Flags flags={found.flags} />
            <Section
              title={t.overTime}
              actions={
                <SegmentedControl size="xs" aria-label={t.span} data={optionsOf(t.spans)} value={by} onChange={setBy} />
              }
            >
              <AnswerHistogram found={found} isByHour={by === 'hour'} />
            </Section>
          </Columns>
        )}
      </Loaded>
    </Page>
  );
}

function Flags({ flags }: Pick<Found, 'flags'>): ReactNode {
  const t: Words = useWords();
  const { percent } = useFormats();
  return flags.map(({ kind, before, after, distance }) => (
    <Alert key={kind} color="yellow" p="sm" title={t.flagNames[kind]}>
      {kind === 'model_changed' ? t.modelChanged(before!, after!) : t.answersShifted(percent(distance!))}
    </Alert>
  ));
}

function Details({ found }: { found: Found }): ReactNode {
  const t: Words = useWords();
  const { number, time } = useFormats();
  const { question, feedback, savedAs, answeredBy } = found;
  return (
    <>
      <Section title={t.details} description={feedback.given > 0 && t.feedbackHint}>
        <Facts
          facts={[
            [t.app, found.app],
            [t.calls, number(found.calls)],
            [t.firstAsked, time(found.firstSeenAt)],
            [t.lastAsked, time(found.lastSeenAt)],
            [
              t.answeredBy,
              answeredBy.map(({ model, version }) => `${model.name}${version ? ` (${version})` : ''}`).join(', '),
            ],
            [t.feedback, feedback.given > 0 && t.feedbackCount(number(feedback.given), number(feedback.mistakes))],
            [t.savedAs, savedAs && <LinkTo kind="decision" name={savedAs.decision} />],
            [t.dataset, savedAs && <LinkTo kind="dataset" name={savedAs.dataset} />],
          ]}
        />
      </Section>
      {question && (
        <Section title={t.wording}>
          <CodeBlock>{shown(question)}</CodeBlock>
        </Section>
      )}
    </>
  );
}

function Actions({ found }: { found: Found }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const navigate: NavigateFunction = useNavigate();
  const { id, name, question } = found;
  return (
    <>
      {can('update') && (
        <DeleteButton
          name={question ? name : t.otherWordings}
          consequence={t.forgetHint}
          send={() =>
            api.DELETE('/api/v1/namespaces/{namespace}/questions/{id}', { params: { path: { namespace, id } } })
          }
          onDone={() => navigate('/apps/questions')}
        />
      )}
      {question && (
        <Button component={Link} to={`/apps/calls?question=${id}`} variant="default">
          {t.seeCalls}
        </Button>
      )}
      {question && can('create') && (
        <Button onClick={() => openDialog(t.saveAsDecision, <SaveQuestionForm id={id} name={name} />)}>
          {t.saveAsDecision}
        </Button>
      )}
    </>
  );
}

interface SaveValues {
  name: string;
  model: string | null;
}

function SaveQuestionForm({ id, name }: Pick<Found, 'id' | 'name'>): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const { namespace } = useSession();
  const navigate: NavigateFunction = useNavigate();
  const form: UseFormReturnType<SaveValues> = useForm<SaveValues>({ initialValues: { name, model: null } });
  return (
    <Form
      form={form}
      conflictAt="name"
      send={(values) =>
        dataOf(
          api.POST('/api/v1/namespaces/{namespace}/questions/{id}/save', {
            params: { path: { namespace, id } },
            body: { name: values.name, model: values.model ?? undefined },
          }),
        )
      }
      onDone={({ dataset, rows }) => {
        closeDialog();
        notify(rows > 0 ? t.savedRows(number(rows)) : t.noKeptText, rows > 0 ? 'green' : 'yellow');
        void navigate(addressOf.dataset(dataset));
      }}
      onCancel={closeDialog}
    >
      <Text>{t.saveHint}</Text>
      <TextInput label={t.name} data-autofocus {...form.getInputProps('name')} />
      <ModelSelect placeholder={t.lastModel} {...form.getInputProps('model')} />
    </Form>
  );
}
