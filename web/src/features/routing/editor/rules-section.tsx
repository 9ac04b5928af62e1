import { Anchor, Select, Stack, Timeline } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { type Chain, stepsOf } from '../../../../../src/workbench/rules/chain';
import { agentProblems, fitProblems, type Shapes } from '../../../../../src/workbench/rules/fit';
import type { RuleProblem } from '../../../../../src/workbench/rules/problem';
import { structureProblems } from '../../../../../src/workbench/bindings/uses/uses';
import { StepNumber } from '../../../records/answer-path';
import { shapeOf } from '../../../resources/answers';
import { namesOf, type Resource } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { Section } from '../../../ui/section';
import type { ConsoleUse, DraftForm } from '../uses/console-use';
import { consoleUseOf, useWordsOfUse } from '../uses/uses';
import { ChainContext, type ChainEditing } from './chain-context';
import { chainOf, fieldsOf, newDraft } from './draft';
import { StepEditor } from './step-editor';
import { useWords, type Words } from './words';

interface RulesSectionProps extends Pick<ChainEditing, 'decisions' | 'agents' | 'matched'> {
  readonly form: DraftForm;
}

export function RulesSection({ form, decisions, agents: existing, matched }: RulesSectionProps): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { rulesHint } = useWordsOfUse()(form.values);
  const strategy: ConsoleUse = consoleUseOf(form.values);
  const { agents: listed = [] } = form.values;
  const chain: Chain | undefined = chainOf(form.values);
  const agents: string[] = existing.filter((agent) => listed.length === 0 || listed.includes(agent));
  const problems: RuleProblem[] = chain ? problemsOf(chain, decisions, agents) : [];
  const field: ChainEditing['field'] = (path, options) => {
    const found: RuleProblem | undefined = problems.find(
      (each) =>
        path.every((part, at) => part === each.path[at]) && (!options?.exact || each.path.length === path.length),
    );
    return { 'data-path': path.join('.'), error: found ? t.problems[found.code] : form.errors[path.join('.')] };
  };
  const change = (next: Chain | undefined): void => form.setValues(fieldsOf(next));
  return (
    <Section title={t.rules} description={rulesHint}>
      {chain === undefined ? (
        <FirstDecision form={form} decisions={decisions} />
      ) : (
        <ChainContext
          value={{ chain, strategy, change, decisions, agents, matched, field, isReadOnly: !can('update') }}
        >
          <Timeline mt="xs" active={Infinity} bulletSize={22} lineWidth={2}>
            {[...stepsOf(chain)].map(([id, step], index) => (
              <Timeline.Item key={id} bullet={<StepNumber number={index + 1} />}>
                <StepEditor
                  id={id}
                  step={step}
                  number={index + 1}
                  isRemovable={index > 0 || !strategy.needsDecision(form.values)}
                />
              </Timeline.Item>
            ))}
          </Timeline>
        </ChainContext>
      )}
    </Section>
  );
}

function FirstDecision({ form, decisions }: Pick<RulesSectionProps, 'form' | 'decisions'>): ReactNode {
  const t: Words = useWords();
  const { name, use } = form.values;
  const start = (chosen: string | null): void => {
    const decision: Resource<'decisions'> | undefined = decisions.find(({ metadata }) => metadata.name === chosen);
    form.setValues(fieldsOf(chainOf(newDraft(name, use, decision))));
  };
  return (
    <Stack gap="xs">
      <Select
        {...form.getInputProps('decision')}
        aria-label={t.decisionOf(1)}
        placeholder={t.chooseDecision}
        data={namesOf(decisions)}
        value={null}
        onChange={start}
        maw={320}
      />
      {decisions.length === 0 && (
        <Anchor component={Link} to="/decisions">
          {t.noDecisions}
        </Anchor>
      )}
    </Stack>
  );
}

/** The server's own checks, run at each keystroke. */
function problemsOf(chain: Chain, decisions: ChainEditing['decisions'], agents: readonly string[]): RuleProblem[] {
  const shapes: Shapes = new Map(
    [...stepsOf(chain)].flatMap(([id, { decision }]) =>
      decisions
        .filter(({ metadata }) => metadata.name === decision)
        .map(({ spec }) => [id, shapeOf(spec.question)] as const),
    ),
  );
  return [...fitProblems(chain, shapes), ...structureProblems(chain), ...agentProblems(chain, agents)];
}
