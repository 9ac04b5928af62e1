import { Stack, Switch, TagsInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { useUserSuggestions } from '../../session/user-search';
import type { ModelValues } from './model-values';
import { useWords, type Words } from './words';

/** Who may use a public model. */
export function AccessFields({ form }: { form: UseFormReturnType<ModelValues> }): ReactNode {
  const t: Words = useWords();
  const [typed, setTyped] = useState('');
  const suggestions: string[] = useUserSuggestions(typed);
  return (
    <Stack gap="sm">
      <Switch
        label={t.visible}
        description={t.visibleHint}
        {...form.getInputProps('isVisible', { type: 'checkbox' })}
      />
      <Switch
        label={t.whitelist}
        description={t.whitelistHint}
        {...form.getInputProps('allowedUsersEnabled', { type: 'checkbox' })}
      />
      {form.values.allowedUsersEnabled && (
        <TagsInput
          label={t.allowedUsers}
          data={suggestions}
          searchValue={typed}
          onSearchChange={setTyped}
          isDuplicate={(name, names) => names.includes(name)}
          {...form.getInputProps('allowedUsers')}
        />
      )}
    </Stack>
  );
}
