import { Alert, Button, Divider, Group, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { AnswerPath } from '../../../records/answer-path';
import { EffectView } from '../../../records/effect';
import { LinkTo } from '../../../resources/links';
import { useSession } from '../../../session/session';
import { Failure } from '../../../ui/failure';
import { Facts } from '../../../ui/figures';
import { SampleEditor } from '../../../ui/sample-editor';
import { Section } from '../../../ui/section';
import { type Trial, useTrial } from '../../../ui/trial';
import type { Circumstances, Spec } from '../uses/console-use';
import { consoleUseOf } from '../uses/uses';
import { useWords, type Words } from './words';

type Sample = Schemas['SampleDto'];
type Evaluation = Schemas['EvaluationDto'];

export interface Tried {
  readonly spec: Spec;
  readonly evaluation: Evaluation;
}

interface TrySectionProps {
  readonly name: string;
  readonly spec: Spec;
  readonly agents: readonly string[];
  /** The decision's own, to start from. */
  readonly sample?: Sample;
  readonly onTried: (tried: Tried) => void;
  readonly onRefused: (error: Error) => void;
}

export function TrySection({ name, spec, agents, sample: suggested, onTried, onRefused }: TrySectionProps): ReactNode {
  const t: Words = useWords();
  const { dollars } = useFormats();
  const { namespace, can } = useSession();
  const { CircumstanceInputs } = consoleUseOf(spec);
  const [isOpen, { toggle }] = useDisclosure();
  const [written, write] = useState<Sample>();
  const [circumstances, setCircumstances] = useState<Circumstances>({});
  const sample: Sample = written ?? suggested ?? { text: '' };
  // Whoever cannot edit tries the binding as it is saved.
  const request: Schemas['TryBindingDto'] = { sample, ...(isOpen && circumstances), ...(can('update') && { spec }) };
  const trial: Trial<Evaluation> = useTrial(
    request,
    async (body, signal) => {
      const evaluation: Evaluation = await dataOf(
        api.POST('/api/v1/namespaces/{namespace}/bindings/{name}/try', {
          params: { path: { namespace, name: name.trim() || 'new' } },
          body,
          signal,
        }),
      );
      onTried({ spec, evaluation });
      return evaluation;
    },
    onRefused,
  );
  const { result } = trial;
  return (
    <Section title={t.tryTitle} description={t.tryHint}>
      <Stack>
        <SampleEditor value={sample} onChange={write} />
        {isOpen && CircumstanceInputs && (
          <CircumstanceInputs spec={spec} agents={agents} value={circumstances} onChange={setCircumstances} />
        )}
        <Failure error={trial.isOutdated ? null : trial.error} />
        <Group gap="xs" justify="flex-end">
          {CircumstanceInputs && (
            <Button
              variant="subtle"
              size="compact-sm"
              mr="auto"
              rightSection={isOpen ? <ChevronUp /> : <ChevronDown />}
              aria-expanded={isOpen}
              onClick={toggle}
            >
              {t.circumstances}
            </Button>
          )}
          {trial.isRunning && (
            <Button variant="default" onClick={trial.cancel}>
              {t.cancel}
            </Button>
          )}
          <Button loading={trial.isRunning} onClick={trial.run}>
            {t.try}
          </Button>
        </Group>
        {result && (
          <Stack role="status">
            <Divider color="var(--line-colour)" />
            {trial.isOutdated && (
              <Alert color="yellow" p="xs">
                {t.tryOutdated}
              </Alert>
            )}
            <EffectView effect={result} />
            <AnswerPath evaluation={result} />
            <Facts facts={[[t.cost, Boolean(result.cost) && dollars(result.cost!)]]} />
            <LinkTo kind="evaluation" name={result.id}>
              {t.openEvaluation}
            </LinkTo>
          </Stack>
        )}
      </Stack>
    </Section>
  );
}
