import { Badge, Group, Input, Select, Stack, Text } from '@mantine/core';
import { ArrowUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FieldPath } from '../../../../../src/platform/errors/invalid-input';
import {
  type Gate,
  pathOf,
  referencesOf,
  ROOT,
  type Rule,
  type RuleList,
  type Step,
  stepsOf,
  type Target,
} from '../../../../../src/workbench/rules/chain';
import type { Condition } from '../../../../../src/workbench/rules/condition';
import type { Schemas } from '../../../api/client';
import { instructionsOf, shapeOf } from '../../../resources/answers';
import { namesOf } from '../../../resources/resources';
import { AddButton } from '../../../ui/add-button';
import { IconButton } from '../../../ui/icon-button';
import { useChainEditing } from './chain-context';
import { asking, freshCondition, unusedStepId, withoutStep, withStep } from './chain-edits';
import { ConditionEditor } from './condition-editor';
import { Clause, RuleCard } from './rule-card';
import { TargetEditor } from './target-editor';
import { useWords, type Words } from './words';

type Question = Schemas['QuestionDto'];

interface StepEditorProps {
  readonly id: string;
  readonly step: Step;
  readonly number: number;
  readonly isRemovable: boolean;
}

export function StepEditor({ id, step, number, isRemovable }: StepEditorProps): ReactNode {
  const t: Words = useWords();
  const { chain, strategy, change, decisions, field, isReadOnly } = useChainEditing();
  const questionOf = (name: string): Question | undefined =>
    decisions.find(({ metadata }) => metadata.name === name)?.spec.question;
  const question: Question | undefined = questionOf(step.decision);
  const before: number[] = [...stepsOf(chain)].flatMap(([other, each], index) =>
    referencesOf('step', other, each).some(([next]) => next === id) ? index + 1 : [],
  );
  const editing: Omit<RulesProps<never>, 'rules'> = {
    id,
    question,
    onChange: (rules) => change(withStep(chain, id, { ...step, rules })),
    // It starts on this step's own decision, so that the chain is whole at every moment.
    onNewStep: (linkedTo) => {
      const added: string = unusedStepId(chain);
      const rules: Step['rules'] = strategy.startingRules(
        freshCondition(question ? shapeOf(question) : { type: 'noul' }),
        false,
      );
      change(withStep(withStep(chain, id, { ...step, rules: linkedTo(added) }), added, { ...step, rules }));
    },
  };
  return (
    <Stack gap="xs" role="group" aria-label={t.step(number)} pos="relative" top={-7}>
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <Select
          aria-label={t.decisionOf(number)}
          data={[...new Set([step.decision, ...namesOf(decisions)])].toSorted()}
          value={step.decision}
          onChange={(name) => {
            const chosen: Question | undefined = questionOf(name!);
            if (chosen) change(withStep(chain, id, asking(step, name!, shapeOf(chosen))));
          }}
          flex={1}
          miw={0}
          {...field([...pathOf(id), 'decision'])}
        />
        <Group gap="xs" mih={36} flex="none" wrap="nowrap">
          {question && (
            <Badge color="gray" visibleFrom="sm">
              {t.questionTypes[question.type]}
            </Badge>
          )}
          {isRemovable && !isReadOnly && (
            <IconButton
              icon={X}
              label={t.removeStep(number)}
              onClick={() => change(id === ROOT ? undefined : withoutStep(chain, id, strategy.plainTarget))}
            />
          )}
        </Group>
      </Group>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {[before.length > 0 && t.after(before.join(', ')), question && instructionsOf(question)]
          .filter(Boolean)
          .join(' · ')}
      </Text>
      <FieldError path={id === ROOT ? ['steps'] : pathOf(id)} />
      {'when' in step.rules ? (
        <GateEditor {...editing} rules={step.rules} />
      ) : (
        <ListEditor {...editing} rules={step.rules} />
      )}
      {id === ROOT && strategy.LastResortInputs && <strategy.LastResortInputs />}
    </Stack>
  );
}

/** For an error that belongs to no single input. */
function FieldError({ path }: { path: FieldPath }): ReactNode {
  const { error } = useChainEditing().field(path, { exact: true });
  return error && <Input.Error role="alert">{error}</Input.Error>;
}

interface RulesProps<Rules> {
  readonly id: string;
  readonly rules: Rules;
  readonly question: Question | undefined;
  readonly onChange: (rules: Step['rules']) => void;
  /** Takes this step's rules as they are once they lead to the new one. */
  readonly onNewStep: (linkedTo: (id: string) => Step['rules']) => void;
}

function GateEditor({ id, rules, question, onChange, onNewStep }: RulesProps<Gate>): ReactNode {
  const t: Words = useWords();
  const path: FieldPath = [...pathOf(id), 'rules'];
  const branch = (key: 'onMatch' | 'onMiss', label: string, end: string): ReactNode => (
    <Clause word={label}>
      <TargetEditor
        label={label}
        from={id}
        path={[...path, key]}
        end={end}
        target={rules[key] === undefined ? 'skip' : { step: rules[key] }}
        onChange={(target) =>
          onChange({ ...rules, [key]: typeof target === 'object' && 'step' in target ? target.step : undefined })
        }
        onNewStep={() => onNewStep((added) => ({ ...rules, [key]: added }))}
      />
    </Clause>
  );
  return (
    <RuleCard label={t.condition} step={id} rule={0}>
      <ConditionEditor
        path={[...path, 'when']}
        when={rules.when}
        question={question}
        onChange={(when) => onChange({ ...rules, when })}
      />
      {branch('onMatch', t.do, t.deliver)}
      {branch('onMiss', t.else, t.skip)}
    </RuleCard>
  );
}

function ListEditor({ id, rules, question, onChange, onNewStep }: RulesProps<RuleList<Target>>): ReactNode {
  const t: Words = useWords();
  const { strategy, isReadOnly } = useChainEditing();
  const { list } = rules;
  const path: FieldPath = [...pathOf(id), 'rules', 'list'];
  const conditions: Condition[] = list.map(({ when }) => when);
  const edited = (index: number, part: Partial<Rule<Target>>): RuleList<Target> => ({
    ...rules,
    list: list.with(index, { ...list[index]!, ...part }),
  });
  const setList = (next: Rule<Target>[]): void => onChange({ ...rules, list: next });
  return (
    <>
      {list.map((rule, index) => (
        <RuleCard key={index} label={t.rule(index + 1)} step={id} rule={index}>
          <ConditionEditor
            path={[...path, index, 'when']}
            when={rule.when}
            others={conditions.toSpliced(index, 1)}
            question={question}
            onChange={(when) => onChange(edited(index, { when }))}
          />
          <Clause word={t.do}>
            <TargetEditor
              label={t.do}
              from={id}
              path={[...path, index, 'then']}
              target={rule.then}
              onChange={(then) => onChange(edited(index, { then }))}
              onNewStep={() => onNewStep((added) => edited(index, { then: { step: added } }))}
              actions={
                !isReadOnly && (
                  <>
                    {index > 0 && (
                      <IconButton
                        icon={ArrowUp}
                        label={t.moveUp(index + 1)}
                        onClick={() => setList(list.toSpliced(index - 1, 2, rule, list[index - 1]!))}
                      />
                    )}
                    <IconButton
                      icon={X}
                      label={t.removeRule(index + 1)}
                      onClick={() => setList(list.toSpliced(index, 1))}
                    />
                  </>
                )
              }
            />
          </Clause>
        </RuleCard>
      ))}
      <FieldError path={path} />
      {question && !isReadOnly && (
        <AddButton
          onClick={() =>
            setList([...list, { when: freshCondition(shapeOf(question), conditions), then: strategy.plainTarget }])
          }
        >
          {t.addRule}
        </AddButton>
      )}
    </>
  );
}
