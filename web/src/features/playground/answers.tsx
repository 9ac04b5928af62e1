import { Box, Divider, SimpleGrid, Skeleton, Stack, Text, Title } from '@mantine/core';
import { ChartBarBig } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { AnswerView } from '../../ui/answer';
import { Empty } from '../../ui/empty';
import { Failure } from '../../ui/failure';
import type { ModelRun, Run } from './run';
import { useWords, type Words } from './words';

/** A column for each model, and a row for each question. */
export function Answers({ run }: { run: Run | undefined }): ReactNode {
  const t: Words = useWords();
  if (run === undefined) return <Empty icon={ChartBarBig} title={t.notRun} description={t.notRunHint} />;
  const { request, models } = run;
  const row = (cell: (each: ModelRun) => ReactNode): ReactNode => (
    <SimpleGrid cols={models.length} spacing="lg">
      {models.map((each) => (
        <Box key={each.model.id} role="group" aria-label={each.model.displayName}>
          {cell(each)}
        </Box>
      ))}
    </SimpleGrid>
  );
  return (
    <Box aria-live="polite" tabIndex={0} style={{ overflowX: 'auto' }}>
      <Stack gap="sm" miw={models.length * 140}>
        {row((each) => (
          <ModelHeading {...each} />
        ))}
        {models.some(({ error }) => error === undefined) &&
          [...request.questions.keys()].map((name) => (
            <Fragment key={name}>
              <Divider color="var(--line-colour)" />
              <Title order={3} ff="monospace">
                {name}
              </Title>
              {row(({ execution, error }) =>
                execution ? (
                  <AnswerView answer={execution.answers[name]!} note={execution.notes?.[name]} />
                ) : (
                  !error && <Skeleton height={56} aria-busy />
                ),
              )}
            </Fragment>
          ))}
      </Stack>
    </Box>
  );
}

function ModelHeading({ model, execution, error }: ModelRun): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const usage: Schemas['UsageDto'] = execution?.usage ?? {};
  const tokens: number = usage.total_tokens ?? (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
  return (
    <>
      <Text fw={600} truncate>
        {model.displayName}
      </Text>
      {execution && (
        <Text size="xs" c="dimmed">
          {number(execution.latency_ms)} ms{tokens > 0 && ` · ${t.tokens(number(tokens))}`}
        </Text>
      )}
      <Failure error={error} />
    </>
  );
}
