import { ProviderClient } from '../../../src/gateway/decisions/provider-client.js';
import { ConnectionTestService } from '../../../src/gateway/models/connection-test/connection-test.service.js';
import { ModelsModule } from '../../../src/gateway/models/models.module.js';
import { ModelsService } from '../../../src/gateway/models/models.service.js';
import { createNamespace } from '../../../src/identity/teams/namespace.entity.js';
import { Database } from '../../../src/platform/database/database.js';
import { SecretBox } from '../../../src/platform/secrets/secret-box.js';
import { moduleWith, USER } from './testing-module.js';

const ENV = { model_id: 'jev-latest', base_url: 'https://provider.invalid', api_key: 'sk-1' };
const SAVE = { dryRun: false };
const documentWith = (env = {}) => ({
  metadata: { name: 'jev' },
  spec: { modelType: 'decision', protocol: 'systemone', modelConfig: { env: { ...ENV, ...env } } },
});

it('stores a key only as the box sealed it, and keeps it only for the address that it was given for', async () => {
  const module = await moduleWith(ModelsModule, [[SecretBox, { seal: (secret) => `sealed ${secret.length}` }]]);
  const namespaceId = await module.get(Database).write((transaction) => createNamespace(transaction, 'user'));
  const [models, user] = [module.get(ModelsService), { ...USER, namespaceId }];
  await models.create(user, 'default', documentWith(), SAVE);
  await models.replace(user, 'default', 'jev', documentWith({ api_key: '***' }), SAVE);
  const moved = documentWith({ api_key: '***', base_url: 'https://other.invalid' });
  await expect(models.replace(user, 'default', 'jev', moved, SAVE)).rejects.toThrow('must be entered again');

  const stored = await models.get(user, 'default', 'JEV');
  expect(stored).toMatchObject({ endpoint: 'https://provider.invalid/v1/systemone', revision: 2 });
  expect(Object.values(stored.secrets.sealed)).toEqual(['sealed 4']);
  expect(JSON.stringify(stored)).not.toContain('sk-1');
});

it.each([
  [0.5, true],
  [1.5, false],
])('tests a connection with one real question, whose answer of %d passes: %s', async (noul, success) => {
  const ask = vi.fn(async () => ({ candidates: [['connected', { type: 'noul', noul }]] }));
  const module = await moduleWith(ModelsModule, [[ProviderClient, { ask }]]);
  const test = { ...ENV, provider_type: 'openai', model_category_type: 'decision' };

  expect(await module.get(ConnectionTestService).test(USER, test, new AbortController().signal)).toMatchObject({
    success,
  });
  expect(ask.mock.calls).toMatchObject([
    [{ endpoint: 'https://provider.invalid/v1/decisions', headers: { authorization: 'Bearer sk-1' } }, {}],
  ]);
});
