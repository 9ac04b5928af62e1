import { Button, Center, Modal, Paper, PasswordInput, Stack, Text, TextInput, Title } from '@mantine/core';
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
          <SignInForm />
        </Paper>
        <Text size="xs" c="dimmed">
          {t.firstTime}
        </Text>
        <Preferences />
      </Stack>
    </Center>
  );
}

/** Covers the page and leaves it in place, so that nothing typed on it is lost. */
export function SignInAgain({ userName }: { userName: string }): ReactNode {
  const t: Words = useWords();
  return (
    <Modal
      opened
      centered
      title={t.loginEnded}
      zIndex={250}
      withCloseButton={false}
      overlayProps={{ bg: 'var(--page-colour)' }}
      onClose={() => {}}
    >
      <Text c="dimmed" mb="md">
        {t.loginEndedHint}
      </Text>
      <SignInForm userName={userName} />
    </Modal>
  );
}

function SignInForm({ userName }: { userName?: string }): ReactNode {
  const t: Words = useWords();
  const isAgain: boolean = userName !== undefined;
  const form: UseFormReturnType<Schemas['LoginDto']> = useForm({
    initialValues: { user_name: userName ?? '', password: '' },
  });
  return (
    <Form
      form={form}
      submitLabel={t.signIn}
      send={async (body) => setToken((await dataOf(api.POST('/api/auth/login', { body }))).access_token)}
      actions={
        isAgain && (
          <Button variant="default" onClick={() => setToken(null)}>
            {t.signOut}
          </Button>
        )
      }
    >
      <TextInput
        label={t.userName}
        autoComplete="username"
        autoCapitalize="none"
        autoFocus={!isAgain}
        readOnly={isAgain}
        variant={isAgain ? 'filled' : undefined}
        required
        withAsterisk={false}
        {...form.getInputProps('user_name')}
      />
      <PasswordInput
        label={t.password}
        autoComplete="current-password"
        data-autofocus
        required
        withAsterisk={false}
        {...form.getInputProps('password')}
      />
    </Form>
  );
}
