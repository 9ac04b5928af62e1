import { Button, Group, Kbd, Paper, Stack, Text } from '@mantine/core';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Navigate } from 'react-router';
import { useFormats } from '../../../language/formats';
import { LabelButtons } from '../../../records/label-buttons';
import { answerName, instructionsOf } from '../../../resources/answers';
import { addressOf, LinkTo } from '../../../resources/links';
import { useSession } from '../../../session/session';
import { AnswerView } from '../../../ui/answer';
import { Columns } from '../../../ui/columns';
import { Empty } from '../../../ui/empty';
import { useFilter } from '../../../ui/filter';
import { useShortcuts } from '../../../ui/gestures';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { useWords, type Words } from '../words';
import { type Handled, useLabelling } from './labelling';
import { useOpenDataset } from './open-dataset';
import type { QueueItem, QueueName } from './queues';

export function LabelTab(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { name, unlabelled } = useOpenDataset();
  // As the tab was opened, so that labelling the last row does not switch queues under the user's keys.
  const [hadRows] = useState(unlabelled > 0);
  const names: QueueName[] = hadRows || unlabelled > 0 ? ['rows', 'random', 'uncertain'] : ['random', 'uncertain'];
  const [asked, ask] = useFilter<QueueName>('queue');
  const queue: QueueName = names.find((each) => each === asked) ?? (hadRows ? 'rows' : 'random');
  if (!can('update')) return <Navigate to={addressOf.dataset(name)} replace />;
  return (
    <>
      <Group gap="xs" role="group" aria-label={t.queue}>
        {names.map((each) => (
          <Button
            key={each}
            size="xs"
            variant={each === queue ? 'light' : 'default'}
            aria-pressed={each === queue}
            onClick={() => ask(each)}
          >
            {t.queues[each]}
          </Button>
        ))}
      </Group>
      <QueueView key={queue} queue={queue} />
    </>
  );
}

function QueueView({ queue }: { queue: QueueName }): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const { name, question } = useOpenDataset();
  const { query, last, passes, handle, undo, offerPassedAgain } = useLabelling(name, queue);
  const current: QueueItem | undefined = query.data?.[0];
  useShortcuts([['U', undo]]);
  return (
    <Columns
      aside={
        <>
          {last && <Previous handled={last} onUndo={undo} />}
          {current?.answer && (
            <Section title={t.modelSaid}>
              <Stack gap="sm">
                <AnswerView answer={current.answer} question={question} />
                <LinkTo kind="evaluation" name={current.id}>
                  {t.openEvaluation}
                </LinkTo>
              </Stack>
            </Section>
          )}
        </>
      }
    >
      <Loaded query={query}>
        {([item]) =>
          item ? (
            <Current queue={queue} text={item.text} onDone={(label) => handle(item, label)} />
          ) : (
            <Paper>
              {passes > 0 ? (
                <Empty title={t.onlyPassedLeft(number(passes))}>
                  <Button variant="default" onClick={offerPassedAgain}>
                    {t.offerAgain}
                  </Button>
                </Empty>
              ) : (
                <Empty
                  icon={CheckCheck}
                  title={t.allLabelled}
                  description={queue === 'rows' ? undefined : t.allLabelledHint}
                />
              )}
            </Paper>
          )
        }
      </Loaded>
    </Columns>
  );
}

function Current({
  queue,
  text,
  onDone,
}: {
  queue: QueueName;
  text: string;
  onDone: (label?: string) => void;
}): ReactNode {
  const t: Words = useWords();
  const { labels } = useOpenDataset();
  useShortcuts([['P', (): void => onDone()]]);
  return (
    <Section title={t.queues[queue]} description={t.queueHints[queue]}>
      <Stack>
        <Text
          role="status"
          size="md"
          p="md"
          mih={96}
          bdrs="md"
          bg="var(--track-colour)"
          style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
        >
          {text}
        </Text>
        <Text fw={500} lineClamp={3}>
          {instructionsOf(labels)}
        </Text>
        <Group justify="space-between" gap="xs">
          <LabelButtons question={labels} onLabel={onDone} />
          <KeyButton shortcut="P" label={t.pass} onClick={() => onDone()} />
        </Group>
      </Stack>
    </Section>
  );
}

function Previous({ handled: { item, label }, onUndo }: { handled: Handled; onUndo: () => void }): ReactNode {
  const t: Words = useWords();
  const { labels } = useOpenDataset();
  return (
    <Section
      title={label === undefined ? t.passed : t.labelledAs(answerName(label, labels, t))}
      actions={<KeyButton shortcut="U" label={t.undo} onClick={onUndo} />}
    >
      <Text lineClamp={3} c="dimmed" style={{ overflowWrap: 'anywhere' }}>
        {item.text}
      </Text>
    </Section>
  );
}

function KeyButton({ shortcut, label, onClick }: { shortcut: string; label: string; onClick: () => void }): ReactNode {
  return (
    <Button
      variant="subtle"
      px="sm"
      aria-keyshortcuts={shortcut}
      leftSection={
        <Kbd py={0} aria-hidden>
          {shortcut}
        </Kbd>
      }
      onClick={onClick}
    >
      {label}
    </Button>
  );
}
