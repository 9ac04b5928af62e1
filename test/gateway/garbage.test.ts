import { succeeded } from '../support/client.js';
import { answerEverything } from '../support/mock-provider.js';
import { CHOICE, PASSWORD, SCORE, useVerdict, YES_NO } from '../support/verdict.js';
import { EXECUTE, PUBLIC_MODELS, useModels } from './fixtures.js';

// The sweep of all routes is stopped by their first check. These bodies are valid but for one part, and so go deeper.

const verdict = useVerdict();
const models = useModels(verdict);
const GARBAGE = [null, '\u0000\ud800', { toString: null, length: -1 }];

function spoilt(value) {
  if (typeof value !== 'object' || value === null) return GARBAGE;
  const replacing = (key, part) => Object.assign(structuredClone(value), { [key]: part });
  return [
    ...GARBAGE,
    ...Object.entries(value).flatMap(([key, part]) => spoilt(part).map((bad) => replacing(key, bad))),
  ];
}

async function expectNoCrash(body, send) {
  await succeeded(send(body));
  for (const each of spoilt(body)) expect((await send(each)).status, JSON.stringify(each)).not.toBe(500);
  expect(verdict.logs.filter((line) => line.includes('"level":"error"'))).toEqual([]);
}

it('a Model with any part spoilt is refused, or can be listed and executed', async () => {
  const { id, path, document } = await verdict.publishModel({
    spec: { allowedUsersEnabled: true, allowedUsers: ['admin'], isAdvanced: true, modelGroup: 'a' },
    env: { custom_headers: { 'x-a': 'a' }, DEFAULT_HEADERS: { 'x-b': 'b' } },
  });
  const json = { ...document, metadata: { name: 'a', displayName: 'A', labels: {} }, status: {} };
  await expectNoCrash({ json }, async (body) => {
    const saved = await verdict.admin.put(path, body);
    if (saved.status !== 200) return saved;
    const lists = ['/api/models/unified', '/api/models', EXECUTE, PUBLIC_MODELS].map((list) => verdict.admin.get(list));
    for (const reply of await Promise.all(lists)) expect(reply.status, JSON.stringify(body)).toBe(200);
    return verdict.admin.execute(id, { q: YES_NO });
  });
});

it.each(['systemone', 'openai'])(
  'an execution on %s survives any part of its request or reply being spoilt',
  async (protocol) => {
    const questions = { a: { ...YES_NO, criteria: { true: 'Yes' } }, b: CHOICE, c: SCORE };
    await expectNoCrash({ model: models[protocol], state: {}, questions }, (body) => verdict.admin.post(EXECUTE, body));

    const reply = answerEverything(verdict.provider.calls[0]);
    await expectNoCrash(reply, (body) => {
      verdict.provider.reply(JSON.stringify(body));
      return verdict.admin.execute(models[protocol], questions);
    });
  },
);

it.each([
  ['/api/auth/login', () => ({ user_name: 'admin', password: PASSWORD })],
  ['/api/admin/users', () => ({ user_name: 'reader', password: PASSWORD, email: 'a@b', role: 'user' })],
  ['/api/groups', () => ({ name: 'team', display_name: 'Team', description: '', visibility: 'public' })],
  [
    '/api/models/test-connection',
    () => ({
      ...verdict.modelDocument().spec.modelConfig.env,
      provider_type: 'openai',
      model_category_type: 'decision',
      custom_headers: { 'x-a': 'a' },
    }),
  ],
])('%s survives any part being spoilt', (path, body) =>
  expectNoCrash(body(), (each) => verdict.admin.post(path, each)),
);
