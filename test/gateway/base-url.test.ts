import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { OWN_MODELS } from './fixtures.js';

const verdict = useVerdict();

it.each([
  ['systemone', '', '/v1/systemone'],
  ['systemone', '/', '/v1/systemone'],
  ['systemone', '/v1', '/v1/systemone'],
  ['systemone', '/v1/', '/v1/systemone'],
  ['systemone', '/v1/systemone', '/v1/systemone'],
  ['systemone', '/api/v1/', '/api/v1/systemone'],
  ['systemone', '/custom/systemone/', '/custom/systemone'],
  ['systemone', '/decisions/v1', '/decisions/v1/systemone'],
  ['openai', '', '/v1/decisions'],
  ['openai', '/v1/decisions', '/v1/decisions'],
  ['openai', '/prefix/v1', '/prefix/v1/decisions'],
])('sends %s with the path "%s" to %s', async (protocol, path, endpoint) => {
  const { id } = await verdict.addModel(verdict.admin, {
    protocol,
    env: { base_url: ` ${verdict.provider.url}${path} ` },
  });
  await succeeded(verdict.admin.execute(id, { q: YES_NO }));
  expect(verdict.provider.calls).toMatchObject([{ method: 'POST', path: endpoint }]);
});

it.each([
  ['systemone', 'http://models.invalid', 'must use https'],
  ['systemone', 'ftp://models.invalid', 'must be an https address'],
  ['systemone', 'models.invalid/v1', 'must be an https address'],
  ['systemone', 'https:///v1', 'must be an https address'],
  ['systemone', 'https://models.invalid:hush', 'must be an https address with a host and a valid port'],
  ['systemone', 'https://models.invalid:65536', 'must be an https address with a host and a valid port'],
  ['systemone', 'https://user:hush@models.invalid', 'must not hold a user name or a password'],
  ['systemone', 'https://@models.invalid', 'must not hold a user name or a password'],
  ['systemone', 'https://models.invalid/v1?key=hush', 'must not hold a query or a fragment'],
  ['systemone', 'https://models.invalid/v1#hush', 'must not hold a query or a fragment'],
  ['systemone', 'https://models.invalid?', 'must not hold a query or a fragment'],
  ['systemone', 'https://models.invalid#', 'must not hold a query or a fragment'],
  ['systemone', 'https://models.invalid/v1/decisions', "must be the service's root, or end in /v1 or /systemone"],
  ['openai', 'https://models.invalid/v1/systemone', "must be the service's root, or end in /v1 or /decisions"],
  ['openai', 'https://models.invalid/v1/chat/completions', "must be the service's root"],
  ['openai', 'https://models.invalid/hush', "must be the service's root"],
  ['openai', 'https://models.invalid/apiv1', "must be the service's root"],
])('refuses %s at %s, and repeats none of it', async (protocol, address, cause) => {
  const document = verdict.modelDocument({ protocol, env: { base_url: address } });
  const { status, body, text } = await verdict.admin.post(OWN_MODELS, document);
  expect([status, body.detail]).toEqual([400, expect.stringContaining(`spec.modelConfig.env.base_url ${cause}`)]);
  expect(text).not.toMatch(/hush|models\.invalid/);
});
