import { hostEvent, issue, SECRET, sendGithub, TOKEN } from '../workbench/connectors/fixtures.js';
import { labelled, lab, times } from '../lab/fixtures.js';
import { CATEGORY, edit, gatedTeam, rule, YES } from '../traffic/fixtures.js';
import { Client, succeeded } from './client.js';
import { connectAgent } from './mcp.js';
import { answerEverything } from './mock-provider.js';
import { eventually } from './traffic.js';
import { YES_NO } from './verdict.js';

/** Yes to everything but `chatter`. A chat model gets a completion. */
export function answerPlainly(call) {
  if (call.path.includes('/chat/')) return { choices: [] };
  const reply = answerEverything(call);
  if (/^chatter/.test(call.body.state?.currentMessage?.text)) {
    for (const answer of Object.values(reply.answers)) if (answer.type === 'noul') answer.noul = 0.1;
  }
  return reply;
}

/** A team of the admin's that holds every kind of resource, and some of every kind of history. */
export async function everything(verdict, receiver) {
  verdict.provider.handle(answerPlainly);
  const member = await verdict.user();
  const team = await gatedTeam(verdict, receiver, {}, { members: [[member, 'Developer']] });
  const world = { ...team, member, ...(await addModels(verdict, team)), ...(await addResources(receiver, team)) };
  Object.assign(world, await addLab(verdict, world), await addApp(verdict, world));
  return Object.assign(world, await addTraffic(verdict, world));
}

async function addModels(verdict, { owner, namespace, base }) {
  const priced = await verdict.publishModel({
    spec: { price: { input: 1, output: 2 }, rateLimit: { perMinute: 9000 } },
  });
  const personal = await verdict.addModel(owner, { protocol: 'openai', env: { custom_headers: { 'x-team': 'é' } } });
  const writer = await verdict.addModel(owner, { protocol: 'openai', spec: { modelType: 'llm' } });
  await verdict.team(owner, [], `${namespace}-above`);
  await verdict.team(owner, [], `${namespace}-above/below`);
  for (const holder of [{ team: namespace }, { user: owner.name }]) {
    const headers = { 'idempotency-key': verdict.uniqueName('invoice') };
    await succeeded(owner.post('/api/admin/balances/top-ups', { ...holder, amount: 5, note: '预算' }, { headers }));
  }
  await succeeded(owner.put(`${base}/history-settings`, { retentionDays: 20, keepText: true }));
  await succeeded(owner.execute(priced.id, { risk: YES_NO }));
  return { priced, personal, writer, apiKey: await succeeded(owner.post('/api/api-keys', { name: 'laptop' })) };
}

async function addResources(receiver, { owner, create, decision, agent, needsReply }) {
  const api = receiver.endpoint();
  api.answer(404);
  await edit(owner, needsReply, { question: { ...YES_NO, instructions: 'Does it need a reply? 🛗' } });
  await decision('category', { question: CATEGORY, visibility: { members: [owner.name] }, sample: { text: 'Hi' } });
  await create('ProviderKey', 'ours', { provider: api.url.replace(/\/[^/]*$/, ''), apiKey: 'sk-planted-team-key' });
  await create('Daemon', 'laptop', {});
  await create('Agent', 'coder', { daemon: 'laptop' });
  const helper = await agent('helper', { decisions: ['needs-reply'] });
  const github = await create('Connector', 'github', {
    platform: 'github',
    secret: SECRET,
    baseUrl: api.url,
    token: TOKEN,
  });

  const byCategory = (then) => ({ decision: 'category', rules: { list: [rule({ billing: 0.5 }, then)] } });
  await create('Binding', 'bot', {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['sales'],
    defaultAgent: 'helper',
    ...byCategory({ agent: 'desk' }),
  });
  await create('Binding', 'runtime', {
    use: 'runtime',
    agent: 'helper',
    decision: 'category',
    rules: { ...byCategory({ model: 'large' }).rules, fallback: 'usual' },
  });
  const issues = await create('Binding', 'issues', {
    use: 'repository',
    connector: 'github',
    repository: 'acme/shop',
    events: 'issues',
    decision: 'needs-reply',
    rules: { list: [{ ...YES, then: { agent: 'helper' } }] },
  });
  return { api, helper, github, issues };
}

async function addLab(verdict, world) {
  const { owner, create, gate } = world;
  const rows = times(120, (index) => (index % 2 ? [`chatter ${index}`, 'no'] : [`Help ${index}`, 'yes']));
  const dataset = await create('Dataset', 'replies', { decision: 'needs-reply' });
  await succeeded(owner.post(`${dataset.path}/rows`, labelled(rows)));
  const { run } = await lab(verdict, { team: world });
  const experiment = await run({ dataset: 'replies' });
  await succeeded(owner.post(`${experiment.path}/apply-threshold`, { binding: 'gate', precision: 0.8 }));
  await succeeded(owner.put(`${gate.path}/shadow`, { rules: { when: { values: [false] } } }));
  const [row] = (await succeeded(owner.get(`${dataset.path}/rows`))).items;
  return { dataset, row, experiment, again: await run({ dataset: 'replies' }) };
}

async function addApp(verdict, { owner, create, priced, list }) {
  const spec = { models: [priced.name], decisions: ['needs-reply'], budget: { dollars: 5 }, keepText: 1 };
  const { path, status } = await create('App', 'filter', spec);
  await succeeded(owner.post(`${path}/renew-secrets`, { graceSeconds: 3600 }));
  const app = new Client(verdict.url, status.secrets.token);
  const { request_id } = await succeeded(app.execute(priced.id, { risk: YES_NO }));
  await succeeded(app.post('/v1/feedback', { request_id, label: false }));
  return { app, call: (await list('calls'))[0], question: (await list('questions'))[0] };
}

async function addTraffic(
  verdict,
  { owner, base, desk, helper, github, gate, dataset, needsReply, say, list, ...team },
) {
  const matched = await say('Help, the lift is stuck');
  const skipped = await say('chatter');
  await say('About billing', { channel: 'sales' });
  await team.outcomesOf(sendGithub(github, 'issues', hostEvent('opened', { issue: issue(1) })));
  const [{ id: deliveryToken }] = desk.received;
  await succeeded(desk.client.post(`/api/v1/deliveries/${deliveryToken}/replies`, { text: 'On our way' }));
  await succeeded(owner.put(`${dataset.path}/labels/${matched.id}`, { label: true }));
  await succeeded(owner.post(`${needsReply.path}/evaluate`, { state: { note: 'Stuck' } }));
  await (await connectAgent(verdict.url, helper.token)).call('draftDecision', { name: 'drafted', question: YES_NO });
  await team.settled();
  await eventually(async () => expect((await succeeded(owner.get(`${gate.path}/shadow`))).pending).toBe(0));
  await eventually(async () => {
    const { items } = await succeeded(owner.get(`${base}/usage`));
    expect(items.length).toBeGreaterThan(0);
  });
  return { matched, skipped, deliveryToken, draft: (await list('drafts'))[0] };
}

/** An address of the OpenAPI document, with each parameter naming something that the world holds. */
export function addressIn(world, template) {
  const values = {
    namespaces: world.namespace,
    groups: world.namespace,
    users: world.member.id,
    members: world.member.id,
    'api-keys': world.apiKey.id,
    'public-models': world.priced.path.split('/').at(-1),
    models: template.startsWith('/api/models/') ? world.priced.path.split('/').at(-1) : world.model.name,
    unified: world.personal.name,
    apps: 'filter',
    calls: world.call.requestId,
    questions: world.question.id,
    bindings: 'gate',
    connectors: 'github',
    datasets: 'replies',
    decisions: 'needs-reply',
    'provider-keys': 'ours',
    agents: 'desk',
    daemons: 'laptop',
    starters: 'needs-reply',
    versions: 1,
    rows: world.row.id,
    labels: world.skipped.id,
    experiments: world.experiment.id,
    evaluations: world.skipped.id,
    events: world.matched.eventId,
    deliveries: world.deliveryToken,
    drafts: world.draft.id,
    hooks: world.connector.status.webhookUrl.split('/').at(-1),
  };
  return template.replace(/([\w-]+)\/\{\w+\}/g, (_parameter, collection) => {
    if (values[collection] === undefined) throw new Error(`addressIn has nothing for ${collection} in ${template}`);
    return `${collection}/${encodeURIComponent(values[collection])}`;
  });
}

/** The query parameters that an address cannot do without. */
export function queryIn(world, template) {
  const needs = {
    comparison: { with: world.again.id },
    import: { dataset: 'replies' },
    'by-username': { username: world.member.name },
    search: template.endsWith('/events/search') ? { text: 'lift' } : { q: 'user' },
  };
  return needs[template.split('/').at(-1)] ?? {};
}

/** The routes of the OpenAPI document, as `{ method, path, parameters, requestBody }`. */
export function routesOf(document) {
  return Object.entries(document.paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, operation]) => ({ method: verb.toUpperCase(), path, ...operation })),
  );
}

/** They tell of the process or the release, and nothing that is stored. */
const UNSTORED = ['/healthz', '/readyz', '/metrics', '/mcp', '/api/v1/starters'];

/** Every address at which something of the world can be read. */
export async function readableAddresses(world) {
  return routesOf(await succeeded(world.owner.get('/docs-json')))
    .filter(({ method, path }) => method === 'GET' && !UNSTORED.includes(path))
    .map(({ path }) => `${addressIn(world, path)}?${new URLSearchParams(queryIn(world, path)).toString()}`);
}

/** What each of the addresses answers. */
export async function readAll(client, addresses) {
  const replies = {};
  for (const address of addresses) {
    const { status, text, body } = await client.get(address);
    if (status !== 200) throw new Error(`GET ${address} gave ${status}: ${text}`);
    replies[address] = body ?? text;
  }
  return replies;
}
