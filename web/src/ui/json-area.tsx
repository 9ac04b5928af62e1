import { SegmentedControl, Textarea, type TextareaProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { type CommonWords, useCommonWords } from '../language/words';

export function JsonArea(props: TextareaProps): ReactNode {
  return (
    <Textarea
      autosize
      minRows={4}
      maxRows={28}
      spellCheck={false}
      styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } }}
      {...props}
    />
  );
}

interface JsonSwitchProps {
  readonly isJson: boolean;
  readonly onChange: (isJson: boolean) => void;
  /** What the other way is called. By default, Form. */
  readonly plainLabel?: string;
}

export function JsonSwitch({ isJson, onChange, plainLabel }: JsonSwitchProps): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    <SegmentedControl
      size="xs"
      aria-label={t.editAs}
      data={[
        { value: 'plain', label: plainLabel ?? t.form },
        { value: 'json', label: 'JSON' },
      ]}
      value={isJson ? 'json' : 'plain'}
      onChange={(way) => onChange(way === 'json')}
    />
  );
}
