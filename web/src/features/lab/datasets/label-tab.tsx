import { Button, Group, Kbd, Paper, Stack, Text } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Navigate } from 'react-router';
import { api, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { LabelButtons } from '../../../records/label-buttons';
import { instructionsOf } from '../../../resources/answers';
import { addressOf, LinkTo } from '../../../resources/links';
import { useSession } from '../../../session/session';
import { useAction } from '../../../ui/action';
import { AnswerSummary, AnswerView } from '../../../ui/answer';
import { Columns } from '../../../ui/columns';
import { Empty } from '../../../ui/empty';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { DataTable } from '../../../ui/table';
import { useWords, type Words } from '../words';
import { useOpenDataset } from './open-dataset';

type Unlabelled = Schemas['UnlabelledDto'];

const UP_NEXT: number = 5;

export function LabelTab(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { name } = useOpenDataset();
  // The next message shows at once, so that the next key is never taken for the last message.
  const [seen, setSeen] = useState<readonly number[]>([]);
  const query: UseQueryResult<Schemas['UnlabelledListDto']> = useApi(['unlabelled', namespace, name], () =>
    api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/unlabelled', {
      params: { path: { namespace, name }, query: { limit: 200 } },
    }),
  );
  const { mutate } = useAction(async ({ evaluation, label }: { evaluation: number; label: string }) => {
    try {
      await api.PUT('/api/v1/namespaces/{namespace}/datasets/{name}/labels/{evaluation}', {
        params: { path: { namespace, name, evaluation } },
        body: { label },
      });
    } catch (error: unknown) {
      setSeen((ids) => ids.filter((id) => id !== evaluation));
      throw error;
    }
  });
  if (!can('update')) return <Navigate to={addressOf.dataset(name)} replace />;
  return (
    <Loaded query={query}>
      {({ items }) => {
        const [current, ...next] = items.filter(({ evaluationId }) => !seen.includes(evaluationId));
        if (current === undefined) {
          return (
            <Paper>
              <Empty icon={CheckCheck} title={t.allLabelled} description={t.allLabelledHint} />
            </Paper>
          );
        }
        const moveOn = (label?: string): void => {
          setSeen([...seen, current.evaluationId]);
          if (label !== undefined) mutate({ evaluation: current.evaluationId, label });
        };
        return <Queue current={current} next={next.slice(0, UP_NEXT)} onDone={moveOn} />;
      }}
    </Loaded>
  );
}

function Queue({
  current,
  next,
  onDone,
}: {
  current: Unlabelled;
  next: Unlabelled[];
  onDone: (label?: string) => void;
}): ReactNode {
  const t: Words = useWords();
  const { labels } = useOpenDataset();
  useHotkeys([['P', (): void => onDone()]]);
  return (
    <Columns
      aside={
        <Section title={t.modelSaid}>
          <Stack gap="sm">
            <AnswerView answer={current.answer} />
            <LinkTo kind="evaluation" name={current.evaluationId}>
              {t.openEvaluation}
            </LinkTo>
          </Stack>
        </Section>
      }
    >
      <Section title={t.leastCertain} description={t.leastCertainHint}>
        <Stack>
          <Text
            role="status"
            size="md"
            p="md"
            mih={96}
            bdrs="md"
            bg="var(--track-colour)"
            style={{ whiteSpace: 'pre-wrap' }}
          >
            {current.text}
          </Text>
          <Text fw={500} lineClamp={3}>
            {instructionsOf(labels)}
          </Text>
          <Group justify="space-between" gap="xs">
            <LabelButtons question={labels} onLabel={onDone} />
            <Button
              variant="subtle"
              px="sm"
              aria-keyshortcuts="P"
              leftSection={
                <Kbd py={0} aria-hidden>
                  P
                </Kbd>
              }
              onClick={() => onDone()}
            >
              {t.pass}
            </Button>
          </Group>
        </Stack>
      </Section>
      {next.length > 0 && (
        <Section title={t.upNext} flush>
          <DataTable
            label={t.upNext}
            rows={next}
            rowKey={({ evaluationId }) => evaluationId}
            columns={[
              { title: t.text, cell: ({ text }) => <Text lineClamp={1}>{text}</Text> },
              { title: t.answer, wide: true, cell: ({ answer }) => <AnswerSummary answer={answer} /> },
            ]}
          />
        </Section>
      )}
    </Columns>
  );
}
