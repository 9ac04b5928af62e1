import { Stack, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { useFormats } from '../../../language/formats';
import { amountOf } from '../../../language/numbers';
import { type Figure, Figures } from '../../../ui/figures';
import { Form } from '../../../ui/form';
import { Section } from '../../../ui/section';
import { useOpenExperiment } from '../experiments/open-experiment';
import { useWords, type Words } from '../words';
type Checked = Schemas['CheckedThresholdDto'];

/** For a threshold that lives in a program's own code. */
export function CheckSection({ answers }: { answers: string[] }): ReactNode {
  const t: Words = useWords();
  const { key, path, refetchInterval } = useOpenExperiment();
  const [threshold, setThreshold] = useState<number>();
  const form: UseFormReturnType<{ threshold: string }> = useForm({ initialValues: { threshold: '' } });
  const check = (wanted: number): Promise<{ data?: Checked }> =>
    api.POST('/api/v1/namespaces/{namespace}/experiments/{id}/check-threshold', {
      params: { path },
      body: { answers, threshold: wanted },
    });
  // A query, so that it follows the labels as they are added.
  const { data } = useApi([...key, 'check', answers, threshold], () => check(threshold!), {
    enabled: threshold !== undefined,
    refetchInterval,
  });
  return (
    <Section title={t.check}>
      <Stack>
        <Form
          form={form}
          submitLabel={t.checkIt}
          send={(values) => {
            setThreshold(undefined);
            return dataOf(check(amountOf(values.threshold) ?? -1));
          }}
          onDone={(checked) => setThreshold(checked.threshold)}
        >
          <TextInput label={t.threshold} inputMode="decimal" required {...form.getInputProps('threshold')} />
        </Form>
        {data && <Result {...data} />}
      </Stack>
    </Section>
  );
}

function Result({ threshold, side, rows, precision, recall, precisionInterval, recallInterval }: Checked): ReactNode {
  const t: Words = useWords();
  const { number, percent } = useFormats();
  const figureOf = (label: string, share: number | null, interval: Checked['recallInterval']): Figure => ({
    label,
    value: share === null ? t.unknown : percent(share),
    note: interval ? t.interval(percent(interval.low), percent(interval.high)) : undefined,
  });
  return (
    <>
      <Figures
        figures={[figureOf(t.precision, precision, precisionInterval), figureOf(t.recall, recall, recallInterval)]}
      />
      <Text size="xs" c="dimmed">
        {threshold} · {t.sides[side]} · {t.checkedOn(number(rows))}
      </Text>
    </>
  );
}
