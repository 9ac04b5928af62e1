import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { ROOT, startServer } from './processes.mjs';

export const STATE =
  'Hello, I was charged twice for the December invoice, once on the 3rd and again on the 5th. ' +
  'Both payments went through on the company card. Could you return the second one, and send a corrected invoice?';

export const QUESTION = {
  type: 'choice',
  instructions: 'Which team should answer this message?',
  criteria: { billing: 'Charges, invoices and refunds', bug: 'Something in the product is broken' },
};

export function modelSpec(modelId, baseUrl) {
  const env = { model: 'systemone', model_id: modelId, base_url: baseUrl, api_key: 'sk-bench' };
  return { modelType: 'decision', protocol: 'systemone', isWeworkAvailable: true, modelConfig: { env } };
}

export const startProvider = () => startServer(join(import.meta.dirname, 'provider.mjs'));

async function onMysql(server, sql) {
  const connection = await createConnection(server);
  await connection.query(sql);
  await connection.end();
}

/** `verdict serve` as shipped, with a team member who holds an API key. `mysql` is a server to make a database on. */
export async function startVerdict({ mysql, env, execArgv } = {}) {
  const password = randomBytes(16).toString('hex');
  const database = `verdict_bench_${randomBytes(6).toString('hex')}`;
  if (mysql) await onMysql(mysql, `CREATE DATABASE ${database}`);
  const settings = {
    VERDICT_ADMIN_PASSWORD: password,
    VERDICT_SECRET_KEY: randomBytes(32).toString('hex'),
    VERDICT_TRUSTED_HOSTS: '127.0.0.1',
    ...(mysql && { DATABASE_URL: `${mysql}/${database}` }),
    ...env,
  };
  const server = await startServer(join(ROOT, 'dist/clients/cli/main.js'), {
    args: ['serve'],
    env: settings,
    execArgv,
  });

  const headers = {};
  async function call(method, path, body, as = headers) {
    const response = await fetch(server.url + path, {
      method,
      headers: { ...as, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  const post = (path, body, as) => call('POST', path, body, as);
  async function keyHeaders(account) {
    const bearer = (token) => ({ authorization: `Bearer ${token}` });
    const login = await post('/api/auth/login', account);
    return bearer((await call('POST', '/api/api-keys', { name: 'bench' }, bearer(login.access_token))).key);
  }
  Object.assign(headers, await keyHeaders({ user_name: 'admin', password }));
  await post('/api/groups', { name: 'bench' });

  const verdict = {
    ...server,
    settings,
    headers,
    post,
    get: (path, as) => call('GET', path, undefined, as),
    create(plural, kind, name, spec) {
      const apiVersion = kind === 'Model' ? 'agent.wecode.io/v1' : 'verdict/v1';
      return post(`/api/v1/namespaces/bench/${plural}`, { apiVersion, kind, metadata: { name }, spec });
    },

    /** Registers a team model with an encrypted key, and gives its catalog id. */
    async addModel(name, baseUrl) {
      await verdict.create('models', 'Model', name, modelSpec('bench', baseUrl));
      return verdict.catalogId(name);
    },

    async catalogId(name) {
      return (await verdict.get('/api/models/decisions')).models.find((model) =>
        model.displayName.toLowerCase().startsWith(name),
      ).id;
    },

    /** Adds members to the team, each with a balance, and gives the headers that carry each one's API key. */
    async addMembers(count) {
      const members = [];
      while (members.length < count) {
        const account = { user_name: `member-${members.length}`, password };
        const { id } = await post('/api/admin/users', account);
        await post('/api/groups/bench/members', { user_id: id, role: 'Developer' });
        await post('/api/admin/balances/top-ups', { user: account.user_name, amount: 1000 });
        members.push(await keyHeaders(account));
      }
      return members;
    },

    /** A target for `load`. */
    execution: (model, state = STATE, question = QUESTION) => ({
      server,
      path: '/api/models/decisions',
      headers,
      body: JSON.stringify({ model, state, questions: { team: question } }),
    }),

    async stop() {
      await server.stop();
      if (mysql) await onMysql(mysql, `DROP DATABASE ${database}`);
    },
  };
  return verdict;
}
