import { Input, Select, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { answerName, answersOf } from '../../../resources/answers';
import { useWords, type Words } from '../words';

interface MeaningInputsProps {
  /** Those of the file that are none of the question's answers. */
  readonly words: readonly string[];
  readonly question: Schemas['QuestionDto'];
  readonly meanings: Readonly<Record<string, string>>;
  readonly error: ReactNode;
  readonly onChange: (meanings: Record<string, string>) => void;
}

export function MeaningInputs({ words, question, meanings, error, onChange }: MeaningInputsProps): ReactNode {
  const t: Words = useWords();
  if (words.length === 0) return null;
  const choices: { value: string; label: string }[] = [
    ...answersOf(question).map((value) => ({ value, label: answerName(value, question, t) })),
    { value: '', label: t.noLabel },
  ];
  return (
    <Input.Wrapper label={t.meanings} labelElement="div" description={t.meaningsHint} error={error}>
      <SimpleGrid cols={{ base: 1, xs: 3 }} my="xs" data-path="meanings" tabIndex={-1}>
        {words.map((word) => (
          <Select
            key={word}
            label={t.means(word)}
            labelProps={{ fw: 400, style: { overflowWrap: 'anywhere' } }}
            data={choices}
            comboboxProps={{ keepMounted: false }}
            value={Object.hasOwn(meanings, word) ? meanings[word] : null}
            onChange={(meaning) => onChange({ ...meanings, [word]: meaning! })}
          />
        ))}
      </SimpleGrid>
    </Input.Wrapper>
  );
}
