import { Database } from '../../src/platform/database/database.js';
import { edit, gatedTeam } from '../traffic/fixtures.js';
import { succeeded } from '../support/client.js';
import { HOOK_SECRET, useReceiver } from '../support/traffic.js';
import { PASSWORD, PROVIDER_KEY, useVerdict } from '../support/verdict.js';
import { namespacePath } from '../support/workbench.js';

const verdict = useVerdict();
const receiver = useReceiver();
const EVERYTHING = '/api/admin/audit';
const logOf = (namespace) => `${namespacePath(namespace)}/audit`;

/** Oldest first, as `actor action kind name`, then the details if there are any. */
async function story(client, path) {
  const { items } = await succeeded(client.get(path));
  return items.toReversed().map(({ actor, action, kind, name, details }) => {
    const told = Object.keys(details).length > 0 ? ` ${JSON.stringify(details)}` : '';
    return `${actor} ${action} ${kind} ${name}${told}`;
  });
}

it("tells a user's own story: their account, keys, models and balance", async () => {
  const ann = await verdict.user('ann');
  const key = await succeeded(ann.post('/api/api-keys', { name: 'laptop' }));
  await succeeded(ann.delete(`/api/api-keys/${key.id}`));
  const { path } = await verdict.addModel(ann, { name: 'jev' });
  const spec = { rateLimit: { perMinute: 5 } };
  await succeeded(ann.put(path, verdict.modelDocument({ name: 'jev', spec, env: { api_key: '***' } })));
  await succeeded(ann.put(path, verdict.modelDocument({ name: 'jev', spec, env: { base_url: 'http://127.0.0.1:1' } })));
  await succeeded(ann.delete(path));
  await succeeded(
    verdict.admin.post('/api/admin/balances/top-ups', { user: 'ann', amount: 2.5, note: 'A private note' }),
  );
  await succeeded(verdict.admin.put(`/api/admin/users/${ann.id}`, { role: 'admin', password: PASSWORD }));

  expect(await story(await verdict.logIn('ann'), logOf('default'))).toEqual([
    'admin created User ann {"role":"user"}',
    `ann created ApiKey laptop {"id":${key.id}}`,
    `ann deleted ApiKey laptop {"id":${key.id}}`,
    'ann created Model jev',
    'ann updated Model jev {"changed":["rateLimit"]}',
    'ann updated Model jev {"changed":["modelConfig","address","secrets"]}',
    'ann deleted Model jev',
    'admin topped_up Balance ann {"amount":2.5}',
    'admin updated User ann {"changed":["role","password"],"role":"admin"}',
  ]);
});

it("tells of a team's roles to its Owners alone, and to admins after it is gone", async () => {
  const [bea, cal] = [await verdict.user('bea'), await verdict.user('cal')];
  await verdict.team(bea, [[cal, 'Reporter']], 'desk');
  await succeeded(bea.put(`/api/groups/desk/members/${cal.id}`, { role: 'Maintainer' }));
  const refusals = [cal.get(logOf('desk')), verdict.admin.get(logOf('desk')), bea.get(EVERYTHING)];
  expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([404, 404, 403]);

  await succeeded(bea.put('/api/groups/desk', { description: 'Help' }));
  await succeeded(bea.post(`/api/groups/desk/transfer-ownership?new_owner_user_id=${cal.id}`));
  await succeeded(cal.delete(`/api/groups/desk/members/${bea.id}`));
  expect(await story(cal, logOf('desk'))).toEqual([
    'bea created Team desk',
    'bea created Member cal {"role":"Reporter"}',
    'bea updated Member cal {"role":"Maintainer","was":"Reporter"}',
    'bea updated Team desk {"changed":["description"]}',
    'bea updated Member bea {"role":"Maintainer","was":"Owner"}',
    'bea updated Member cal {"role":"Owner","was":"Maintainer"}',
    'cal deleted Member bea {"was":"Maintainer"}',
  ]);
  expect((await verdict.admin.get(`${EVERYTHING}?limit=1`)).body.items).toMatchObject([
    { team: 'desk', actorId: cal.id },
  ]);

  await succeeded(cal.delete('/api/groups/desk'));
  await verdict.team(bea, [], 'desk');
  expect(await story(bea, logOf('desk'))).toEqual(['bea created Team desk']);
  expect(await story(verdict.admin, `${EVERYTHING}?kind=Team&actor=cal`)).toEqual(['cal deleted Team desk']);
});

it('tells of every kind of resource and token, with no secret and no text', async () => {
  const team = await gatedTeam(verdict, receiver);
  const daemon = await team.create('Daemon', 'laptop', {});
  await team.create('ProviderKey', 'ours', { provider: verdict.provider.url, apiKey: 'sk-planted-team-key' });
  await edit(team.owner, team.needsReply, { question: { type: 'noul', instructions: 'A private question' } });
  await edit(team.owner, team.gate, { channels: ['sales'] });
  const renewed = await succeeded(team.owner.post(`${team.desk.path}/renew-secrets`));
  await succeeded(team.owner.delete(team.gate.path));
  await succeeded(team.owner.put(`${team.base}/history-settings`, { keepText: false }));

  expect((await story(team.owner, logOf(team.namespace))).slice(2)).toEqual([
    'admin created Connector chat',
    'admin created Agent desk',
    'admin created Decision needs-reply',
    'admin created Binding gate',
    'admin created Daemon laptop',
    'admin created ProviderKey ours',
    'admin updated Decision needs-reply {"changed":["question"]}',
    'admin updated Binding gate {"changed":["channels"]}',
    'admin secrets_renewed Agent desk',
    'admin deleted Binding gate',
    `admin updated HistorySettings ${team.namespace} {"retentionDays":null,"keepText":false}`,
  ]);
  const stored = JSON.stringify(await verdict.app.get(Database).query('SELECT * FROM audit_entries'));
  const tokens = [daemon, renewed].flatMap(({ status }) => Object.values(status.secrets));
  for (const secret of [PROVIDER_KEY, HOOK_SECRET, PASSWORD, 'planted', 'private', ...tokens]) {
    expect(stored).not.toContain(secret);
  }
});

it('tells admins of public models and of the first admin, a page at a time', async () => {
  const { path } = await verdict.publishModel({ name: 'shared' });
  await succeeded(verdict.admin.put(path, { name: 'renamed', is_active: false }));
  await succeeded(verdict.admin.delete(path));
  expect(await story(verdict.admin, `${EVERYTHING}?limit=3`)).toEqual([
    'admin created Model shared',
    'admin updated Model renamed {"changed":["name","isActive"],"was":"shared"}',
    'admin deleted Model renamed',
  ]);

  const { items: all } = (await verdict.admin.get(`${EVERYTHING}?limit=200`)).body;
  const { nextCursor } = (await verdict.admin.get(`${EVERYTHING}?limit=2`)).body;
  expect((await verdict.admin.get(`${EVERYTHING}?limit=200&cursor=${nextCursor}`)).body.items).toEqual(all.slice(2));
  expect(all.at(-1)).toMatchObject({ actor: 'server', actorId: null, kind: 'User', name: 'admin', user: 'admin' });
});

it('stores a change and its entry together or not at all', async () => {
  const before = await story(verdict.admin, EVERYTHING);
  const models = '/api/v1/namespaces/default/models';
  await succeeded(verdict.admin.post(`${models}?dryRun=true`, verdict.modelDocument()));
  const rename = (from, to) => verdict.app.get(Database).write((t) => t.query(`ALTER TABLE ${from} RENAME TO ${to}`));
  await rename('audit_entries', 'elsewhere');
  const { status } = await verdict.admin.post(models, verdict.modelDocument({ name: 'unrecorded' }));
  await rename('elsewhere', 'audit_entries');

  expect([status, (await verdict.admin.get(`${models}/unrecorded`)).status]).toEqual([500, 404]);
  expect(await story(verdict.admin, EVERYTHING)).toEqual(before);
});
