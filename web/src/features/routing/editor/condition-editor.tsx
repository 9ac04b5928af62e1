import { Button, Group, Input, NumberInput, RangeSlider, Select, Slider, Text } from '@mantine/core';
import { Minus, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FieldPath } from '../../../../../src/platform/errors/invalid-input';
import {
  type ChoiceCondition,
  type Condition,
  DEFAULT_THRESHOLD,
  type ScoreCondition,
  thresholdOf,
  typeOf,
  type YesNoCondition,
} from '../../../../../src/workbench/rules/condition';
import type { Schemas } from '../../../api/client';
import { answerName, answersOf, shapeOf } from '../../../resources/answers';
import { optionsOf } from '../../../ui/filter';
import { IconButton } from '../../../ui/icon-button';
import { useChainEditing } from './chain-context';
import { freeOptions, freshCondition } from './chain-edits';
import { Clause } from './rule-card';
import { useWords, type Words } from './words';

interface ConditionProps<When extends Condition = Condition> {
  readonly path: FieldPath;
  readonly when: When;
  /** Those of the step's other rules. */
  readonly others?: readonly Condition[];
  /** Undefined if the decision is gone or hidden. */
  readonly question: Schemas['QuestionDto'] | undefined;
  readonly onChange: (when: Condition) => void;
}

export function ConditionEditor(props: ConditionProps): ReactNode {
  const t: Words = useWords();
  const { field, isReadOnly } = useChainEditing();
  const { path, when, question, others, onChange } = props;
  const { error } = field(path, { exact: 'thresholds' in when });
  return (
    <>
      {'values' in when && <YesNo {...props} when={when} />}
      {'thresholds' in when && <Choice {...props} when={when} />}
      {'min' in when && <Score {...props} when={when} />}
      {error && (
        <Group gap="xs" pl={38}>
          <Input.Error role="alert">{error}</Input.Error>
          {question && question.type !== typeOf(when) && !isReadOnly && (
            <Button
              variant="default"
              size="compact-xs"
              onClick={() => onChange(freshCondition(shapeOf(question), others))}
            >
              {t.startAgain}
            </Button>
          )}
        </Group>
      )}
    </>
  );
}

function YesNo({ path, when, onChange }: ConditionProps<YesNoCondition>): ReactNode {
  const t: Words = useWords();
  const side: string = [false, true].filter((value) => when.values.includes(value)).join();
  return (
    <Clause word={t.if}>
      <Group gap="xs">
        <Select
          size="xs"
          w={150}
          aria-label={t.answer}
          data-path={path.join('.')}
          data={optionsOf(t.sides).filter(({ value }) => ['true', 'false', side].includes(value))}
          value={side}
          onChange={(value) => value !== side && onChange({ ...when, values: [value === 'true'] })}
        />
        <Threshold
          label={t.threshold}
          isBelow={side === 'false'}
          value={thresholdOf(when)}
          onChange={(threshold) => onChange({ ...when, threshold })}
        />
      </Group>
    </Clause>
  );
}

function Choice({ path, when, others = [], question, onChange }: ConditionProps<ChoiceCondition>): ReactNode {
  const t: Words = useWords();
  const { field, isReadOnly } = useChainEditing();
  const minimums: [string, number][] = Object.entries(when.thresholds);
  const options: string[] = question?.type === 'choice' ? answersOf(question) : [];
  const [free] = freeOptions(options, [when, ...others]);
  const set = (next: [string, number][]): void => onChange({ thresholds: Object.fromEntries(next) });
  const add: ReactNode = (
    <IconButton
      icon={Plus}
      label={t.addOption}
      disabled={free === undefined}
      onClick={() => set([...minimums, [free!, DEFAULT_THRESHOLD]])}
    />
  );
  if (minimums.length === 0) return <Clause word={t.if}>{add}</Clause>;
  return minimums.map(([option, minimum], index) => (
    <Clause key={index} word={index === 0 ? t.if : t.or}>
      <Group gap="xs" align="flex-start">
        <Select
          size="xs"
          w={widthFor(option)}
          maw="100%"
          aria-label={t.option}
          data={[option, ...freeOptions(options, [when])]}
          value={option}
          onChange={(chosen) => set(minimums.with(index, [chosen!, minimum]))}
          {...field([...path, 'thresholds', option])}
        />
        <Threshold
          label={t.minimumOf(option)}
          value={minimum}
          onChange={(value) => set(minimums.with(index, [option, value]))}
        >
          {!isReadOnly &&
            (index === 0 ? (
              add
            ) : (
              <IconButton
                icon={Minus}
                label={t.removeOption(option)}
                onClick={() => set(minimums.toSpliced(index, 1))}
              />
            ))}
        </Threshold>
      </Group>
    </Clause>
  ));
}

/** Wide enough to tell long options apart. A character beyond Latin counts as two. */
function widthFor(option: string): string {
  return `max(150px, ${option.replaceAll(/[^ -\u024F]/gu, 'xx').length * 0.5 + 3}rem)`;
}

function Score({ path, when: { min, max }, question, onChange }: ConditionProps<ScoreCondition>): ReactNode {
  const t: Words = useWords();
  const { isReadOnly } = useChainEditing();
  const levels: string[] = question?.type === 'score' ? answersOf(question) : [];
  const top: number = Math.max(levels.length - 1, max);
  const covered: string[] = levels.filter((level) => Number(level) >= min && (Number(level) < max || max === top));
  return (
    <Clause word={t.if}>
      <Group gap="xs" wrap="nowrap">
        <Decimal label={t.scoreFrom} path={path} value={min} onChange={(value) => onChange({ min: value, max })} />
        <RangeSlider
          flex={1}
          size="sm"
          max={top}
          step={0.05}
          minRange={0.05}
          marks={levels.map((level) => ({ value: Number(level) }))}
          label={null}
          thumbFromLabel={t.scoreFrom}
          thumbToLabel={t.scoreTo}
          disabled={isReadOnly}
          value={[min, max]}
          onChange={([from, to]) => onChange({ min: from, max: to })}
        />
        <Decimal label={t.scoreTo} value={max} onChange={(value) => onChange({ min, max: value })} />
      </Group>
      <Text size="xs" c="dimmed" mt={4} lineClamp={2}>
        {covered.map((level) => answerName(level, question!, t)).join('; ')}
      </Text>
    </Clause>
  );
}

interface NumberProps {
  readonly label: string;
  readonly value: number;
  readonly onChange: (value: number) => void;
}

/** The part of the track that matches is filled. */
function Threshold({
  children,
  isBelow = false,
  ...number
}: NumberProps & { children?: ReactNode; isBelow?: boolean }): ReactNode {
  const { isReadOnly } = useChainEditing();
  const { label, value, onChange } = number;
  return (
    <Group gap="xs" wrap="nowrap" flex="1 1 11rem">
      <Slider
        flex={1}
        size="sm"
        max={1}
        step={0.01}
        label={null}
        thumbLabel={label}
        inverted={!isBelow}
        disabled={isReadOnly}
        value={value}
        onChange={onChange}
      />
      <Decimal {...number} />
      {children}
    </Group>
  );
}

/** What is typed stays as it is, such as "0.", until the input is left. */
function Decimal({ label, value, onChange, path }: NumberProps & { path?: FieldPath }): ReactNode {
  const [typed, setTyped] = useState<string | number>();
  return (
    <NumberInput
      size="xs"
      w={66}
      flex="none"
      aria-label={label}
      data-path={path?.join('.')}
      hideControls
      allowNegative={false}
      step={0.01}
      value={typed ?? value}
      onChange={(next) => {
        setTyped(next);
        if (next !== '' && Number.isFinite(Number(next))) onChange(Number(next));
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
