import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { catalogIdOf } from '../../src/gateway/catalog/catalog-id.js';
import { createServer } from '../../src/server/create-server.js';
import { Client, succeeded } from './client.js';
import { freshDatabase } from './database.js';
import { MockProvider } from './mock-provider.js';

export const PASSWORD = 'correct horse battery';
export const SECRET_KEY = 'a secret key for tests, long enough';
export const PROVIDER_KEY = 'sk-planted-provider-key';

export const YES_NO = { type: 'noul', instructions: 'Is anyone at risk?' };
export const CHOICE = { type: 'choice', instructions: 'Who goes?', criteria: { repair: 'Machines', other: null } };
export const SCORE = { type: 'score', instructions: 'How soon?', criteria: ['This week', 'Today', 'Now'] };

/** A real server on loopback, with a database and a mock provider of its own. The embedded model is off unless asked for. */
export class TestVerdict {
  app;
  url;
  /** The server's settings. */
  env;
  provider: MockProvider;
  admin: Client;
  anonymous: Client;
  /** Every line that the server logged. */
  logs: string[] = [];
  private providers;
  private dropDatabase;
  private names = 0;

  async start({ env = {}, providers = [] } = {}) {
    const database = await freshDatabase();
    this.dropDatabase = database.drop;
    this.provider = await MockProvider.start();
    this.providers = providers;
    this.env = {
      VERDICT_DATA_DIR: await mkdtemp(join(tmpdir(), 'verdict-test-')),
      VERDICT_SECRET_KEY: SECRET_KEY,
      VERDICT_ADMIN_PASSWORD: PASSWORD,
      VERDICT_TRUSTED_HOSTS: '127.0.0.1',
      VERDICT_EMBEDDED_MODEL: 'off',
      ...database.env,
      ...env,
    };
    await this.listen(0);
    return this;
  }

  /** The same data and port under other settings. */
  async restart(env = {}) {
    await this.app.close();
    this.env = { ...this.env, ...env };
    await this.listen(Number(new URL(this.url).port));
  }

  /** Another server on the same database, which ends with the test. */
  async replica(env = {}, providers = []) {
    const logs = { write: (line) => this.logs.push(line) };
    const app = await createServer({ env: { ...this.env, ...env }, providers }, logs);
    await app.listen(0, '127.0.0.1');
    let closing;
    const close = () => (closing ??= app.close());
    onTestFinished(close);
    const url = await app.getUrl();
    return { app, url, close, admin: new Client(url, this.admin.token) };
  }

  async stop() {
    await this.provider.stop();
    await this.app.close();
    await this.dropDatabase();
    await rm(this.env.VERDICT_DATA_DIR, { recursive: true, force: true });
  }

  /** A name that nothing on this server has yet. */
  uniqueName(stem) {
    return `${stem}-${++this.names}`;
  }

  async logIn(name, password = PASSWORD) {
    const { access_token } = await succeeded(this.anonymous.post('/api/auth/login', { user_name: name, password }));
    const client = new Client(this.url, access_token);
    return Object.assign(client, { name, id: (await succeeded(client.get('/api/users/me'))).id });
  }

  async user(name = this.uniqueName('user')) {
    await succeeded(this.admin.post('/api/admin/users', { user_name: name, password: PASSWORD }));
    return this.logIn(name);
  }

  /** `members` is a list of `[client, role]`. Returns the team's name. */
  async team(owner, members = [], name = this.uniqueName('team')) {
    await succeeded(owner.post('/api/groups', { name }));
    for (const [member, role] of members) {
      await succeeded(owner.post(`/api/groups/${encodeURIComponent(name)}/members`, { user_id: member.id, role }));
    }
    return name;
  }

  /** A decision Model that points at the mock provider. */
  modelDocument({ name = this.uniqueName('model'), protocol = 'systemone', spec = {}, env = {} } = {}) {
    const defaults = { model: protocol, model_id: 'jev-latest', base_url: this.provider.url, api_key: PROVIDER_KEY };
    return {
      apiVersion: 'agent.wecode.io/v1',
      kind: 'Model',
      metadata: { name, namespace: 'default' },
      spec: {
        modelType: 'decision',
        protocol,
        isWeworkAvailable: true,
        modelConfig: { env: { ...defaults, ...env } },
        ...spec,
      },
    };
  }

  /** Registers a personal or team model. `id` is its catalog id. */
  async addModel(owner, { namespace = 'default', ...options } = {}) {
    const document = this.modelDocument(options);
    const { name } = document.metadata;
    const collection = `/api/v1/namespaces/${encodeURIComponent(namespace)}/models`;
    await succeeded(owner.post(collection, document));
    const id = catalogIdOf({
      type: namespace === 'default' ? 'user' : 'group',
      namespace,
      ownerUserId: owner.id,
      name,
    });
    return { id, name, document, path: `${collection}/${encodeURIComponent(name)}` };
  }

  /** Publishes a public model. `id` is its catalog id. */
  async publishModel(options = {}) {
    const document = this.modelDocument(options);
    const { name } = document.metadata;
    const row = await succeeded(this.admin.post('/api/admin/public-models', { name, json: document }));
    const id = catalogIdOf({ type: 'public', namespace: 'default', ownerUserId: 0, name });
    return { id, name, document, path: `/api/admin/public-models/${row.id}` };
  }

  private async listen(port) {
    this.app = await createServer(
      { env: this.env, providers: this.providers },
      { write: (line) => this.logs.push(line) },
    );
    await this.app.listen(port, '127.0.0.1');
    this.url = await this.app.getUrl();
    this.anonymous = new Client(this.url);
    this.admin = await this.logIn('admin');
  }
}

export function startVerdict(options?) {
  return new TestVerdict().start(options);
}

/** One server for the enclosing file or `describe`, whose mock provider is reset before each test. */
export function useVerdict(options?) {
  const verdict = new TestVerdict();
  beforeAll(async () => {
    await verdict.start(options);
  });
  beforeEach(() => verdict.provider.reset());
  afterAll(() => verdict.stop());
  return verdict;
}
