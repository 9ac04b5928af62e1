import { Box, Divider, SimpleGrid, Skeleton, Stack, Text, Title } from '@mantine/core';
import { ChartBarBig } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import type { CatalogModel } from '../../catalog/catalog';
import { useModelLabel } from '../../catalog/model-options';
import { useFormats } from '../../language/formats';
import { AnswerView } from '../../ui/answer';
import { Empty } from '../../ui/empty';
import { Failure } from '../../ui/failure';
import type { ModelRun, Run } from './run';
import { useWords, type Words } from './words';

const COLUMNS: number = 2;

/** A row for each question, and in it the models side by side, two to a line. */
export function Answers({ run }: { run: Run | undefined }): ReactNode {
  const t: Words = useWords();
  const labelOf: (model: CatalogModel) => string = useModelLabel();
  if (run === undefined) return <Empty icon={ChartBarBig} title={t.notRun} description={t.notRunHint} />;
  const { request, models } = run;
  const row = (cell: (each: ModelRun) => ReactNode): ReactNode => (
    <SimpleGrid cols={Math.min(models.length, COLUMNS)} spacing="lg" verticalSpacing="sm">
      {models.map((each) => (
        <Box key={each.model.id} role="group" aria-label={labelOf(each.model)} style={{ overflowWrap: 'anywhere' }}>
          {cell(each)}
        </Box>
      ))}
    </SimpleGrid>
  );
  return (
    <Box aria-live="polite" mt="xs">
      <Stack gap="sm">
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
              {row(({ model, execution, error }) => (
                <>
                  {models.length > COLUMNS && (
                    <Text size="xs" fw={600} mb={4}>
                      {labelOf(model)}
                    </Text>
                  )}
                  {execution && <AnswerView answer={execution.answers[name]!} note={execution.notes?.[name]} />}
                  {error && <Text c="dimmed">{t.noAnswer}</Text>}
                  {!execution && !error && <Skeleton height={56} aria-busy />}
                </>
              ))}
            </Fragment>
          ))}
      </Stack>
    </Box>
  );
}

function ModelHeading({ model, execution, error }: ModelRun): ReactNode {
  const t: Words = useWords();
  const { number, dollars } = useFormats();
  const usage: Schemas['UsageDto'] = execution?.usage ?? {};
  const tokens: number = usage.total_tokens ?? (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
  return (
    <>
      <Text fw={600}>{useModelLabel()(model)}</Text>
      {execution && (
        <Text size="xs" c="dimmed">
          {number(execution.latency_ms)} ms{tokens > 0 && ` · ${t.tokens(number(tokens))}`}
          {execution.cost !== undefined && ` · ${dollars(execution.cost)}`}
        </Text>
      )}
      <Failure error={error} />
    </>
  );
}
