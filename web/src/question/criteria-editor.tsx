import { Button, Group, Input, Stack, Text, Textarea } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { QuestionType } from '../../../src/gateway/decisions/question';
import { MAX_LEVELS, MAX_OPTIONS, MIN_LEVELS } from '../../../src/gateway/decisions/request-validator';
import { AddButton } from '../ui/add-button';
import { IconButton } from '../ui/icon-button';
import { BLANK_CRITERION, type CriterionDraft, examplesOf } from './question-draft';
import { useWords, type Words } from './words';

const COUNTS: Readonly<Record<QuestionType, readonly [fewest: number, most: number]>> = {
  noul: [2, 2],
  choice: [1, MAX_OPTIONS],
  score: [MIN_LEVELS, MAX_LEVELS],
};

interface CriteriaEditorProps {
  readonly type: QuestionType;
  readonly criteria: readonly CriterionDraft[];
  readonly onChange: (criteria: CriterionDraft[]) => void;
  readonly error: ReactNode;
  readonly isReadOnly: boolean;
}

export function CriteriaEditor({ type, criteria, onChange, isReadOnly, ...wrapper }: CriteriaEditorProps): ReactNode {
  const t: Words = useWords();
  const [fewest, most] = COUNTS[type];
  // Options beyond the two sides are kept, in case the type is changed back.
  const rows: readonly CriterionDraft[] = type === 'noul' ? criteria.slice(0, most) : criteria;
  const labelAt = (index: number): string =>
    ({ noul: index === 0 ? t.yes : t.no, choice: t.option(index + 1), score: t.level(index) })[type];
  return (
    <Input.Wrapper label={t.criteria[type]} labelElement="div" tabIndex={-1} {...wrapper}>
      <Stack gap="xs" my={4}>
        {rows.map((criterion, index) => (
          <CriterionRow
            key={index}
            label={labelAt(index)}
            isNamed={type === 'choice'}
            isReadOnly={isReadOnly}
            criterion={criterion}
            onChange={(changed) => onChange(criteria.with(index, changed))}
            onRemove={
              !isReadOnly && rows.length > fewest ? (): void => onChange(criteria.toSpliced(index, 1)) : undefined
            }
          />
        ))}
        {!isReadOnly && rows.length < most && (
          <AddButton onClick={() => onChange([...criteria, BLANK_CRITERION])}>
            {type === 'choice' ? t.addOption : t.addLevel}
          </AddButton>
        )}
      </Stack>
    </Input.Wrapper>
  );
}

interface CriterionRowProps {
  readonly label: string;
  readonly isNamed: boolean;
  readonly isReadOnly: boolean;
  readonly criterion: CriterionDraft;
  readonly onChange: (criterion: CriterionDraft) => void;
  readonly onRemove?: () => void;
}

function CriterionRow({ label, isNamed, isReadOnly, criterion, onChange, onRemove }: CriterionRowProps): ReactNode {
  const t: Words = useWords();
  const [isOpened, { toggle }] = useDisclosure();
  // No button works in a form that may only be read.
  const showsExamples: boolean = isReadOnly ? examplesOf(criterion).length > 0 : isOpened;
  return (
    <Stack gap={6}>
      <Group gap={6} align="flex-start">
        {isNamed ? (
          <Textarea
            size="xs"
            w={128}
            autosize
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
            aria-label={label}
            placeholder={label}
            value={criterion.name}
            onChange={({ target }) => onChange({ ...criterion, name: target.value })}
          />
        ) : (
          <Text size="xs" fw={500} w={52} lh="30px">
            {label}
          </Text>
        )}
        <Textarea
          size="xs"
          flex="1 1 9rem"
          autosize
          maxRows={6}
          aria-label={t.descriptionOf(label)}
          placeholder={t.description}
          value={criterion.description}
          onChange={({ target }) => onChange({ ...criterion, description: target.value })}
        />
        <Group gap={0} wrap="nowrap" ml="auto" display={isReadOnly ? 'none' : undefined}>
          <Button
            size="xs"
            px={6}
            variant={showsExamples ? 'light' : 'subtle'}
            color="gray"
            aria-expanded={showsExamples}
            onClick={toggle}
          >
            {t.examples(examplesOf(criterion).length)}
          </Button>
          {onRemove && <IconButton icon={X} label={t.deleteNamed(label)} onClick={onRemove} />}
        </Group>
      </Group>
      {showsExamples && (
        <Textarea
          size="xs"
          autosize
          minRows={3}
          maxRows={14}
          aria-label={t.examplesOf(label)}
          description={isReadOnly ? t.examples(examplesOf(criterion).length) : t.examplesHint}
          value={criterion.examples}
          onChange={({ target }) => onChange({ ...criterion, examples: target.value })}
        />
      )}
    </Stack>
  );
}
