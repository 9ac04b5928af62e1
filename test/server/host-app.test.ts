import { join } from 'node:path';
import * as exported from '../../src/server/index.js';
import { Client, succeeded } from '../support/client.js';
import { MockProvider } from '../support/mock-provider.js';
import { launch, ROOT } from '../support/processes.js';
import { YES_NO } from '../support/verdict.js';

const EXAMPLE = join(ROOT, 'examples/host-app');

it('exports the modules and the provider tokens, and nothing else', () => {
  expect(Object.keys(exported).toSorted()).toEqual([
    'AUTHENTICATOR',
    'CREDENTIAL_RESOLVER',
    'CatalogModule',
    'CredentialsModule',
    'DecisionsModule',
    'ModelsModule',
    'VerdictModule',
  ]);
});

it("runs inside the example host app, with the host's logins and each caller's own key", async () => {
  const provider = await MockProvider.start();
  onTestFinished(() => provider.stop());
  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(await launch(process.execPath, [compiler, '-p', EXAMPLE]).ended).toMatchObject({ code: 0, stdout: '' });

  const DIRECTORY = JSON.stringify([
    { name: 'lead', session: 's1', isAdmin: true, providerKey: 'sk-lead' },
    { name: 'engineer', session: 's2', providerKey: 'sk-engineer' },
    { name: 'intern', session: 's3' },
  ]);
  const env = { DIRECTORY, PORT: '0', VERDICT_TRUSTED_HOSTS: provider.host, VERDICT_EMBEDDED_MODEL: 'off' };
  const [, url] = await launch(process.execPath, [join(EXAMPLE, 'dist/main.js')], { env }).printed(
    /listening on (\S+)/,
  );
  const host = new Client(url);
  const as = (session) => ({ headers: { 'x-session': session } });

  const modelEnv = { model_id: 'jev-latest', base_url: provider.url, api_key: '${directory.key}' };
  const spec = {
    modelType: 'decision',
    protocol: 'systemone',
    isWeworkAvailable: true,
    modelConfig: { env: modelEnv },
  };
  await succeeded(host.post('/api/admin/public-models', { name: 'jev', json: { spec } }, as('s1')));
  const { defaultModel: model } = await succeeded(host.get('/api/models/decisions', as('s2')));
  const statuses = [];
  for (const session of ['s1', 's2', 's3', 'unknown']) {
    statuses.push(
      (await host.post('/api/models/decisions', { model, state: 'x', questions: { risk: YES_NO } }, as(session)))
        .status,
    );
  }

  expect(statuses).toEqual([200, 200, 503, 401]);
  expect(provider.calls.map(({ headers }) => headers.authorization)).toEqual(['Bearer sk-lead', 'Bearer sk-engineer']);
  expect([(await host.get('/')).text, (await host.get('/api/v1/starters', as('s1'))).status]).toEqual([
    'The host app',
    404,
  ]);
}, 90_000);
