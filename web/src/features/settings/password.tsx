import { Box, PasswordInput } from '@mantine/core';
import { matchesField, useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../api/client';
import { setToken } from '../../api/token';
import { notify } from '../../ui/action';
import { Form } from '../../ui/form';
import { Section } from '../../ui/section';
import { useWords, type Words } from './words';

type PasswordValues = Schemas['ChangePasswordDto'] & { repeated: string };

export function Password(): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<PasswordValues> = useForm<PasswordValues>({
    initialValues: { current_password: '', new_password: '', repeated: '' },
    validate: { repeated: matchesField('new_password', t.passwordsDiffer) },
  });

  async function change({ current_password, new_password }: PasswordValues): Promise<void> {
    const { access_token } = await dataOf(api.POST('/api/auth/password', { body: { current_password, new_password } }));
    // At once: the old token has ended, and the next call with it would sign this user out.
    setToken(access_token);
    form.reset();
    notify(t.passwordChanged);
  }

  return (
    <Box maw={520}>
      <Section title={t.password} description={t.passwordHint}>
        <Form form={form} submitLabel={t.changePassword} send={change}>
          <PasswordInput
            label={t.currentPassword}
            required
            autoComplete="current-password"
            {...form.getInputProps('current_password')}
          />
          <PasswordInput
            label={t.newPassword}
            required
            autoComplete="new-password"
            {...form.getInputProps('new_password')}
          />
          <PasswordInput
            label={t.repeatPassword}
            required
            autoComplete="new-password"
            {...form.getInputProps('repeated')}
          />
        </Form>
      </Section>
    </Box>
  );
}
