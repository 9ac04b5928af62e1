import { Group, SegmentedControl, Stack, Textarea } from '@mantine/core';
import type { FormErrors } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { QUESTION_TYPES } from '../../../src/gateway/decisions/question';
import { messageOf } from '../ui/failure';
import { JsonArea, JsonSwitch } from '../ui/json-area';
import { CriteriaEditor } from './criteria-editor';
import { asJson, draftOf, type QuestionDraft, questionOf, withType } from './question-draft';
import { useWords, type Words } from './words';

interface QuestionEditorProps {
  readonly draft: QuestionDraft;
  readonly onChange: (draft: QuestionDraft) => void;
  /** Where the draft is in its form, and that form's errors. */
  readonly path: string;
  readonly errors: FormErrors;
  readonly isReadOnly?: boolean;
}

export function QuestionEditor({ draft, onChange, path, errors, isReadOnly = false }: QuestionEditorProps): ReactNode {
  const t: Words = useWords();
  const [objection, setObjection] = useState<string>();
  const at = (field: string): { 'data-path': string; error: ReactNode } => ({
    'data-path': `${path}.${field}`,
    error: errors[`${path}.${field}`],
  });

  function showForm(): void {
    // Text that nobody touched goes back as it came, even while it is unfinished.
    if (draft.json === asJson(draft).json) return onChange({ ...draft, json: undefined });
    try {
      const read: QuestionDraft = draftOf(questionOf(draft, []));
      if (read.json === undefined) onChange(read);
      else setObjection(t.needsJson);
    } catch (error: unknown) {
      setObjection(messageOf(error as Error, t));
    }
  }

  return (
    <Stack gap="sm">
      <Group justify="space-between" gap="xs">
        <SegmentedControl
          size="xs"
          aria-label={t.answerType}
          style={{ visibility: draft.json === undefined ? undefined : 'hidden' }}
          data={QUESTION_TYPES.map((type) => ({ value: type, label: t.questionTypes[type] }))}
          value={draft.type}
          onChange={(type) => onChange(withType(draft, type))}
        />
        <JsonSwitch
          isJson={draft.json !== undefined}
          onChange={(isJson) => (isJson ? onChange(asJson(draft)) : showForm())}
        />
      </Group>
      {draft.json === undefined ? (
        <>
          <Textarea
            label={t.instructions}
            autosize
            maxRows={12}
            value={draft.instructions}
            onChange={({ target }) => onChange({ ...draft, instructions: target.value })}
            {...at('instructions')}
          />
          <CriteriaEditor
            type={draft.type}
            isReadOnly={isReadOnly}
            criteria={draft.criteria}
            onChange={(criteria) => onChange({ ...draft, criteria })}
            {...at('criteria')}
          />
        </>
      ) : (
        <JsonArea
          aria-label={t.questionJson}
          value={draft.json}
          onChange={({ target }) => {
            setObjection(undefined);
            onChange({ ...draft, json: target.value });
          }}
          {...at('json')}
          error={objection ?? at('json').error}
        />
      )}
    </Stack>
  );
}
