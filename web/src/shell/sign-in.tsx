import { Center, Paper, PasswordInput, Stack, Text, TextInput, Title } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../api/client';
import { setToken } from '../api/token';
import { Form } from '../ui/form';
import { Brand } from './brand';
import { Preferences } from './preferences';
import { useWords, type Words } from './words';

export function SignIn(): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<Schemas['LoginDto']> = useForm({ initialValues: { user_name: '', password: '' } });
  useDocumentTitle(`${t.signIn} · Verdict`);
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w={380} maw="100%">
        <Brand />
        <Paper p="xl" shadow="xs">
          <Title order={1}>{t.signIn}</Title>
          <Text c="dimmed" mb="lg">
            {t.tagline}
          </Text>
          <Form
            form={form}
            submitLabel={t.signIn}
            send={(body) => dataOf(api.POST('/api/auth/login', { body }))}
            onDone={({ access_token }) => setToken(access_token)}
          >
            <TextInput
              label={t.userName}
              autoComplete="username"
              autoCapitalize="none"
              autoFocus
              required
              withAsterisk={false}
              {...form.getInputProps('user_name')}
            />
            <PasswordInput
              label={t.password}
              autoComplete="current-password"
              required
              withAsterisk={false}
              {...form.getInputProps('password')}
            />
          </Form>
        </Paper>
        <Text size="xs" c="dimmed">
          {t.firstTime}
        </Text>
        <Preferences />
      </Stack>
    </Center>
  );
}
