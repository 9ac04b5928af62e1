import { Box, type BoxProps, Table, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { answerName } from '../../../resources/answers';
import { useWords, type Words } from '../words';

/** Deeper than this, a cell's figure has too little contrast. */
const DEEPEST_TINT: number = 38;
const NAMED_COLUMNS: number = 4;

/** The names of the rows stay in view while the columns scroll. */
const PINNED: BoxProps = {
  pos: 'sticky',
  left: 0,
  bg: 'var(--mantine-color-body)',
  miw: { base: 120, sm: 150 },
  ta: 'left',
};

export function ConfusionMatrix({
  report,
  question,
}: {
  report: Schemas['ReportDto'];
  question: Schemas['QuestionDto'];
}): ReactNode {
  const t: Words = useWords();
  const { number, percent } = useFormats();
  const { answers, counts } = report.confusion;
  const metrics: Map<string, Schemas['AnswerMetricsDto']> = new Map(
    report.perAnswer.map((each) => [each.answer, each]),
  );
  const share = (value?: number | null): ReactNode => (
    <Text size="xs" c="dimmed" style={{ whiteSpace: 'nowrap' }}>
      {typeof value === 'number' ? percent(value) : '–'}
    </Text>
  );
  // Ten names do not fit side by side, so the columns of many answers go by the numbers of their rows.
  const isNumbered: boolean = answers.length > NAMED_COLUMNS;
  const nameOf = (answer: string): string => answerName(answer, question, t);
  const numberOf = (answer: string): string => (question.type === 'score' ? answer : `${answers.indexOf(answer) + 1}`);
  const heading = (text: string): ReactNode => (
    <Text inherit style={{ overflowWrap: 'anywhere', whiteSpace: 'normal' }}>
      {text}
    </Text>
  );
  const rowName = (answer: string): string =>
    isNumbered && question.type === 'choice' ? `${numberOf(answer)}\u00A0·\u00A0${nameOf(answer)}` : nameOf(answer);
  return (
    <Box role="group" aria-label={t.confusion} tabIndex={0} style={{ overflowX: 'auto' }}>
      <Table
        withRowBorders={false}
        ta="center"
        h={270}
        horizontalSpacing={6}
        style={{ borderCollapse: 'separate', borderSpacing: 3 }}
      >
        <Table.Thead>
          <Table.Tr>
            <Table.Td {...PINNED} />
            {answers.map((answer) => (
              <Table.Th key={answer} scope="col" ta="center" title={nameOf(answer)} aria-label={nameOf(answer)}>
                {isNumbered ? numberOf(answer) : heading(nameOf(answer))}
              </Table.Th>
            ))}
            <Table.Th scope="col" ta="center" w={1}>
              {t.recall}
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {answers.map((label, row) => (
            <Table.Tr key={label}>
              <Table.Th scope="row" {...PINNED}>
                {heading(rowName(label))}
              </Table.Th>
              {counts[row]!.map((count, column) => (
                <Table.Td
                  key={column}
                  bdrs="sm"
                  w={`${70 / answers.length}%`}
                  fw={count > 0 ? 600 : 400}
                  bg={tint(count / (metrics.get(label)?.labelled || 1), row === column)}
                >
                  {number(count)}
                </Table.Td>
              ))}
              <Table.Td>{share(metrics.get(label)?.recall)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
        <Table.Tfoot>
          <Table.Tr>
            <Table.Th scope="row" {...PINNED}>
              {t.precision}
            </Table.Th>
            {answers.map((answer) => (
              <Table.Td key={answer}>{share(metrics.get(answer)?.precision)}</Table.Td>
            ))}
          </Table.Tr>
        </Table.Tfoot>
      </Table>
    </Box>
  );
}

function tint(share: number, isRight: boolean): string {
  const colour: string = `var(--mantine-color-${isRight ? 'indigo' : 'red'}-5)`;
  return `color-mix(in srgb, ${colour} ${Math.sqrt(share) * DEEPEST_TINT}%, var(--page-colour))`;
}
