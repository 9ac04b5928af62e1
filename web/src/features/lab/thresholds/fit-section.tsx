import { Alert, Anchor, NumberInput, Select, SimpleGrid, Stack, Text } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { CONFIDENCE_RANGE, TARGET_RANGE } from '../../../../../src/lab/statistics/promise';
import { api, dataOf, type Schemas } from '../../../api/client';
import { ApiFailure } from '../../../api/failure';
import { useFormats } from '../../../language/formats';
import { addressOf } from '../../../resources/links';
import { optionsOf } from '../../../ui/filter';
import { Form } from '../../../ui/form';
import { Section } from '../../../ui/section';
import { useOpenExperiment } from '../experiments/open-experiment';
import { useWords, type Words } from '../words';
import { promiseInWords, requestOf } from './promise';

type Fit = Schemas['ThresholdDto'];

/** In percent, as the inputs show them. */
type Values = Schemas['PromiseDto'];

interface FitSectionProps {
  readonly answers: string[];
  readonly fit: Fit | undefined;
  /** It is called with nothing as a fit is asked for, since the one before then no longer counts. */
  readonly onFit: (fit?: Fit) => void;
}

export function FitSection({ answers, fit, onFit }: FitSectionProps): ReactNode {
  const t: Words = useWords();
  const { path } = useOpenExperiment();
  const form: UseFormReturnType<Values> = useForm<Values>({
    initialValues: { metric: 'recall', target: 90, confidence: 95 },
  });
  const shareAt = (field: 'target' | 'confidence', { min, max }: { min: number; max: number }): number => {
    const share: number = Number((form.values[field] / 100).toFixed(6));
    if (share >= min && share <= max) return share;
    throw ApiFailure.at([field], t.percentRange(min * 100));
  };
  const send = ({ metric }: Values): Promise<Fit> => {
    onFit(undefined);
    const promise: Values = {
      metric,
      target: shareAt('target', TARGET_RANGE),
      confidence: shareAt('confidence', CONFIDENCE_RANGE),
    };
    return dataOf(
      api.POST('/api/v1/namespaces/{namespace}/experiments/{id}/threshold', {
        params: { path },
        body: { answers, ...requestOf(promise) },
      }),
    );
  };
  return (
    <Section title={t.fit} description={t.fitHint}>
      <Stack>
        <Form form={form} send={send} onDone={onFit} submitLabel={t.fitIt}>
          <SimpleGrid cols={3} spacing="xs">
            <Select
              label={t.keep}
              rightSectionWidth={22}
              data={optionsOf({ recall: t.recall, precision: t.precision })}
              {...form.getInputProps('metric')}
            />
            <NumberInput label={t.atLeast} suffix="%" hideControls {...form.getInputProps('target')} />
            <NumberInput label={t.confidence} suffix="%" hideControls {...form.getInputProps('confidence')} />
          </SimpleGrid>
        </Form>
        {fit && <Fitted {...fit} />}
      </Stack>
    </Section>
  );
}

function Fitted({ threshold, promise, heldOut, moreLabels, leftOut }: Fit): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const { dataset } = useOpenExperiment().experiment;
  const notCounted: ReactNode = (
    <>
      {leftOut.chosen > 0 && (
        <Text size="xs" mt={4}>
          {t.leftOutChosen(number(leftOut.chosen))}
        </Text>
      )}
      {leftOut.repeats > 0 && (
        <Text size="xs" mt={4}>
          {t.leftOutRepeats(number(leftOut.repeats))}
        </Text>
      )}
    </>
  );
  if (threshold === null || heldOut === null) {
    return (
      <Alert color="yellow" p="sm">
        {moreLabels === null ? t.outOfReach : t.tooFewLabels(number(moreLabels))}
        {notCounted}
        {moreLabels !== null && (
          <Anchor
            component={Link}
            to={`${addressOf.dataset(dataset)}/label`}
            display="block"
            mt={4}
            c="inherit"
            underline="always"
          >
            {t.labelMore}
          </Anchor>
        )}
      </Alert>
    );
  }
  return (
    <Alert color="green" p="sm" title={t.fitted(threshold, promiseInWords(promise, t))}>
      {t.heldOut(heldOut.rows, heldOut.wanted, heldOut.skipped, heldOut.wronglyMatched)}
      {notCounted}
    </Alert>
  );
}
