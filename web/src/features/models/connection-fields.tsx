import { Alert, Button, Code, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useDebouncedValue } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { PlugZap } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../api/client';
import { ApiFailure } from '../../api/failure';
import { useApi } from '../../api/queries';
import { HeadersInput, headersOf, KeyInput } from '../../ui/credential-inputs';
import { Failure } from '../../ui/failure';
import { hasStoredKey, keyOf, type ModelValues } from './model-values';
import { PRESETS, PROTOCOLS } from './presets';
import { useWords, type Words } from './words';

const OTHER: string = 'other';

export function ConnectionFields({
  form,
  isPublic,
}: {
  form: UseFormReturnType<ModelValues>;
  isPublic: boolean;
}): ReactNode {
  const t: Words = useWords();
  const { protocol, base_url } = form.values;
  const [preset = OTHER] = [...PRESETS].find(([, each]) => each.base_url === base_url) ?? [];
  return (
    <Stack gap="sm">
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <Select
          label={t.provider}
          data={[...PRESETS.keys(), { value: OTHER, label: t.otherProvider }]}
          value={preset}
          onChange={(name) => form.setValues(PRESETS.get(name!) ?? { base_url: '', model_id: '' })}
        />
        <Select
          label={t.protocol}
          data={Object.entries(PROTOCOLS).map(([value, label]) => ({ value, label }))}
          {...form.getInputProps('protocol')}
        />
      </SimpleGrid>
      <TextInput
        label={t.baseUrl}
        required
        placeholder="https://"
        inputWrapperOrder={['label', 'input', 'description', 'error']}
        description={form.errors.base_url ? undefined : <Endpoint protocol={protocol} base_url={base_url} />}
        {...form.getInputProps('base_url')}
      />
      <TextInput label={t.modelId} required {...form.getInputProps('model_id')} />
      <KeyInput
        isStored={hasStoredKey(form.values)}
        description={isPublic ? t.publicKeyHint : t.keyHint}
        {...form.getInputProps('api_key')}
      />
      <HeadersInput {...form.getInputProps('custom_headers')} />
      <ConnectionTest values={form.values} />
    </Stack>
  );
}

/** The server resolves it, by the rule that a save will use. */
function Endpoint({ protocol, base_url: typed }: Schemas['BaseUrlDto']): ReactNode {
  const t: Words = useWords();
  const [base_url] = useDebouncedValue(typed.trim(), 200);
  const { data, error } = useApi(
    ['endpoint', protocol, base_url],
    () => api.POST('/api/models/resolve-endpoint', { body: { protocol, base_url } }),
    { enabled: base_url !== '' },
  );
  if (data)
    return (
      <>
        {t.calls} <Code>{data.endpoint}</Code>
      </>
    );
  return error instanceof ApiFailure ? `${t.baseUrl} ${error.problems[0]?.problem ?? error.message}` : '\u00a0';
}

function ConnectionTest({ values }: { values: ModelValues }): ReactNode {
  const t: Words = useWords();
  const body: Schemas['ConnectionTestDto'] = {
    model_category_type: 'decision',
    provider_type: values.protocol,
    model_id: values.model_id.trim(),
    base_url: values.base_url.trim(),
    api_key: keyOf(values),
    custom_headers: headersOf(values.custom_headers),
  };
  const { mutate, isPending, data, error, variables } = useMutation({
    mutationFn: (tested: Schemas['ConnectionTestDto']) =>
      dataOf(api.POST('/api/models/test-connection', { body: tested })),
  });
  // A result says nothing about settings that have changed since.
  const isCurrent: boolean = JSON.stringify(variables) === JSON.stringify(body);
  return (
    <>
      <Button
        variant="default"
        w="fit-content"
        leftSection={<PlugZap />}
        loading={isPending}
        onClick={() => mutate(body)}
      >
        {t.test}
      </Button>
      {isCurrent && data && (
        <Alert p="sm" color={data.success ? 'green' : 'red'}>
          {data.success ? t.connected : data.message}
        </Alert>
      )}
      {isCurrent && <Failure error={error} />}
    </>
  );
}
