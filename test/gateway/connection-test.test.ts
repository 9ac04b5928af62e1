import { PROVIDER_KEY, useVerdict } from '../support/verdict.js';
import { replyOn, statusAndBody } from './fixtures.js';

const verdict = useVerdict({ env: { ACME_API_KEY: 'sk-from-variable' } });

async function test(fields = {}) {
  const body = {
    provider_type: 'systemone',
    model_id: 'jev-latest',
    api_key: PROVIDER_KEY,
    base_url: verdict.provider.url,
    model_category_type: 'decision',
    ...fields,
  };
  return statusAndBody(await verdict.admin.post('/api/models/test-connection', body));
}

const failed = (message) => ({ status: 200, body: { success: false, message } });

it.each([
  ['systemone', '/v1/systemone', { state: 'Connection test', questions: { connected: { type: 'noul' } } }],
  ['openai', '/v1/decisions', { input: 'Connection test', questions: [{ name: 'connected', type: 'predicate' }] }],
])('asks %s one real question, with the key trimmed', async (protocol, path, body) => {
  verdict.provider.reply(replyOn(protocol, [['connected', { type: 'noul', noul: 1 }]]));
  expect(await test({ provider_type: protocol, api_key: ` ${PROVIDER_KEY} ` })).toEqual({
    status: 200,
    body: { success: true, message: 'Decision connection successful' },
  });
  const headers = { authorization: `Bearer ${PROVIDER_KEY}`, 'x-request-id': 'decision_connection_test' };
  expect(verdict.provider.calls).toMatchObject([{ path, headers, body: { model: 'jev-latest', ...body } }]);
});

it('sends the headers that an execution would', async () => {
  await test({ custom_headers: { 'x-who': '${user.name} on ${model_config.model_id}', Authorization: 'other' } });
  expect(verdict.provider.lastCall.headers).toMatchObject({
    'x-who': 'admin on jev-latest',
    authorization: `Bearer ${PROVIDER_KEY}`,
  });
});

it.each([
  [401, { error: `Wrong key ${PROVIDER_KEY}` }, 'Decision upstream rejected the API key'],
  [503, {}, 'Decision upstream is unavailable'],
  [307, {}, 'Decision upstream is not at this address. Check base_url'],
  [200, { answers: { connected: { type: 'noul', noul: 2 } } }, 'Decision upstream response is unusable'],
])('reports a %i in its own words', async (status, reply, cause) => {
  verdict.provider.reply(reply, status);
  expect(await test()).toEqual(failed(`Decision connection failed: ${cause}`));
  expect(verdict.provider.calls).toHaveLength(1);
});

const MISSING = 'Missing required fields: provider_type, model_id, api_key';

it.each([
  [{ api_key: '' }, MISSING],
  [{ model_id: null }, MISSING],
  [{ provider_type: undefined }, MISSING],
  [{ api_key: '${ACME_API_KEY}' }, 'Connection tests require a literal API key'],
  [{ api_key: 'sk-${vault.key}' }, 'Connection tests require a literal API key'],
  [{ api_key: '  ' }, 'Model credentials unavailable'],
  [{ api_key: 'sk\r\nx: y' }, 'Model credentials unavailable'],
  [{ api_key: '***' }, 'Enter the API key again to test the connection: a stored key is never read back'],
  [{ custom_headers: { 'x-a': '***' } }, "Enter the headers' values again to test the connection"],
  [{ model_category_type: 'llm' }, 'Only decision models can be tested: model_category_type must be decision'],
  [{ provider_type: 'claude' }, 'Decision connection failed: provider_type must be systemone or openai'],
  [{ model_id: 'a b' }, expect.stringContaining('Decision connection failed: model_id must be a valid identifier')],
  [{ base_url: '' }, 'Decision connection failed: base_url must be an https address with a host and a valid port'],
])('calls nothing for %j', async (fields, message) => {
  expect(await test(fields)).toEqual(failed(message));
  expect(verdict.provider.calls).toEqual([]);
});
