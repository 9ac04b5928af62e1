import { Alert, Button, Code, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useDebouncedValue } from '@mantine/hooks';
import { PlugZap } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasPlaceholder } from '../../../../src/gateway/credentials/placeholders';
import { api, type Schemas } from '../../api/client';
import { ApiFailure } from '../../api/failure';
import { useApi } from '../../api/queries';
import { HeadersInput, headersOf, KeyInput } from '../../ui/credential-inputs';
import { Failure } from '../../ui/failure';
import { showAtInputs } from '../../ui/form';
import { useTrial } from '../../ui/trial';
import { hasStoredKey, isEmbedded, type ModelValues } from './model-values';
import { EMBEDDED, type Preset, PRESETS, PROTOCOLS } from './presets';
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
  const presets: ReadonlyMap<string, Preset> = isPublic ? new Map([...PRESETS, [t.embedded, EMBEDDED]]) : PRESETS;
  const [preset = OTHER] = [...presets].find(([, each]) => each.base_url === base_url) ?? [];
  const provider: ReactNode = (
    <Select
      label={t.provider}
      data={[...presets.keys(), { value: OTHER, label: t.otherProvider }]}
      value={preset}
      onChange={(name) => form.setValues(presets.get(name!) ?? { base_url: '', model_id: '' })}
    />
  );
  if (isPublic && isEmbedded(form.values)) return provider;
  return (
    <Stack gap="sm">
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {provider}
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
      <ConnectionTest form={form} />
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
  return error instanceof ApiFailure
    ? `${t.baseUrl} ${t.failures.problem(error.problems[0]?.problem ?? error.message)}`
    : '\u00a0';
}

function ConnectionTest({ form }: { form: UseFormReturnType<ModelValues> }): ReactNode {
  const t: Words = useWords();
  const { protocol, base_url, model_id, api_key, custom_headers } = form.values;
  const { run, isRunning, result, error, isOutdated } = useTrial(
    { protocol, base_url, model_id, api_key, custom_headers },
    (connection, signal) => test(connection, signal, t),
    (failure) => showAtInputs(failure, form, document.querySelector('main')),
  );
  const isAtInputs: boolean = error instanceof ApiFailure && error.problems.length > 0;
  return (
    <>
      <Button variant="default" w="fit-content" leftSection={<PlugZap />} loading={isRunning} onClick={run}>
        {t.test}
      </Button>
      {!isOutdated && result && (
        <Alert p="sm" color="green">
          {t.connected}
        </Alert>
      )}
      {!isOutdated && !isAtInputs && <Failure error={error} />}
    </>
  );
}

type Connection = Pick<ModelValues, 'protocol' | 'base_url' | 'model_id' | 'api_key' | 'custom_headers'>;

async function test(connection: Connection, signal: AbortSignal, t: Words): Promise<true> {
  const { protocol, base_url, model_id, api_key, custom_headers } = connection;
  for (const field of ['base_url', 'model_id'] as const) {
    if (connection[field].trim() === '') throw ApiFailure.at([field], 'is required');
  }
  // A test reads no stored secret, and none of the server's variables.
  if (api_key.trim() === '' || hasPlaceholder(api_key)) throw ApiFailure.at(['api_key'], t.typeKeyToTest);
  if (custom_headers.some(([, value, isStored]) => isStored && value === '')) {
    throw ApiFailure.at(['custom_headers'], t.typeHeadersToTest);
  }
  const body: Schemas['ConnectionTestDto'] = {
    model_category_type: 'decision',
    provider_type: protocol,
    model_id: model_id.trim(),
    base_url: base_url.trim(),
    api_key,
    custom_headers: headersOf(custom_headers, 'custom_headers'),
  };
  const { data, response } = await api.POST('/api/models/test-connection', { body, signal });
  if (data!.success) return true;
  throw new ApiFailure(400, data!.message, [], response.headers.get('x-error-code') ?? undefined);
}
