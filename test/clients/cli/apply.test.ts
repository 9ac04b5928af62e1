import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { readDocuments, toYaml } from '../../../src/clients/cli/documents.js';
import { Client, succeeded } from '../../support/client.js';
import { CLI, ROOT, runCli, scratchFile, scratchFolder } from '../../support/processes.js';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../../support/verdict.js';
import { manifest } from '../../support/workbench.js';

const verdict = useVerdict();
const MODEL = readFileSync(join(ROOT, 'examples/model.yaml'), 'utf8');
const apply = (as, input, ...flags) => runCli(['apply', '-f', '-', ...flags], { as, input });

/** In the order that suits no server: each comes before what it refers to. */
const setUp = (team) => `
kind: Binding
metadata: { name: gate, namespace: ${team} }
spec: { use: channel, connector: chat, channels: [help], agent: helper, decision: risk, rules: { when: { values: [true] } } }
---
kind: Connector
metadata: { name: chat, namespace: ${team} }
spec: { platform: generic, secret: a shared secret of some length }
---
kind: Agent
metadata: { name: helper, namespace: ${team} }
spec: { decisions: [risk] }
---
kind: Decision
metadata: { name: risk, namespace: ${team} }
spec:
  model: { name: jev, type: group }
  question: { type: noul, instructions: At risk?, criteria: { true: Someone is inside, false: Empty } }
---
${MODEL.replace('name: jev', `name: jev\n  namespace: ${team}`)}
---
kind: Team
metadata: { name: ${team} }
`;
const results = ({ stdout }) => JSON.parse(stdout).items.map(({ kind, result }) => `${kind} ${result}`);
const each = (result) =>
  ['Team', 'Model', 'Decision', 'Agent', 'Connector', 'Binding'].map((kind) => `${kind} ${result}`);

it('creates a whole set-up in any order, changes nothing the second time, and reads back what it printed', async () => {
  const [user, team] = [await verdict.user(), verdict.uniqueName('team')];
  expect(results(await apply(user, setUp(team), '--dry-run', '--json'))).toEqual(each('created'));
  expect((await user.get('/api/groups')).body.total).toBe(0);

  const first = await apply(user, setUp(team));
  expect(first).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/helper created\n {2}token \(shown once\): va_/),
  });
  expect(results(await apply(user, setUp(team), '--json'))).toEqual(each('unchanged'));

  const { stdout: exported } = await runCli(['get', '-n', team], { as: user });
  expect(exported).not.toContain('your-key');
  expect(results(await apply(user, exported, '--json'))).toEqual(each('unchanged').slice(1));

  const edited = setUp(team).replace('At risk?', 'In danger?');
  expect(results(await apply(user, edited, '--dry-run', '--json'))[2]).toBe('Decision configured');
  expect((await user.get(`/api/v1/namespaces/${team}/decisions/risk`)).body).toMatchObject({
    metadata: { resourceVersion: '1' },
  });
  expect(await runCli(['delete', 'decision', 'risk', '-n', team], { as: user })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is used by'),
  });
});

it('stores a key that is all that changed', async () => {
  const user = await verdict.user();
  const document = JSON.stringify(verdict.modelDocument());
  await apply(user, document);
  expect((await apply(user, document.replace(PROVIDER_KEY, 'sk-new'))).stdout).toMatch(/ configured\n$/);
  await user.execute((await user.catalog())[0].id, { risk: YES_NO });
  expect(verdict.provider.lastCall.headers.authorization).toBe('Bearer sk-new');
});

it('applies nothing if one resource is refused, names its line and field, and exits with 1', async () => {
  const user = await verdict.user();
  const broken = `kind: Agent\nmetadata: { name: helper }\nspec: { decisions: [nothing] }\n---\n${MODEL}`;
  const message = 'stdin:1: Invalid Agent resource: spec.decisions[0] must name an existing Decision of this namespace';
  const refusal = { code: 1, stdout: '', stderr: `Agent helper failed: ${message}\nNothing was applied.\n` };
  expect(await apply(user, broken, '--dry-run')).toEqual(refusal);
  expect(await apply(user, broken)).toEqual(refusal);
  expect(JSON.parse((await apply(user, broken, '--json')).stdout).items).toMatchObject([{ result: 'failed', message }]);
  expect(await user.catalog()).toEqual([]);
});

describe('a renamed option', () => {
  const decision = (option) =>
    manifest('Decision', 'crew', {
      model: 'jev',
      question: { type: 'choice', instructions: 'Who goes?', criteria: { [option]: 'Machines', other: null } },
    });
  const binding = (option) =>
    manifest('Binding', 'gate', {
      use: 'channel',
      connector: 'chat',
      channels: ['help'],
      agent: 'helper',
      decision: 'crew',
      rules: { when: { thresholds: { [option]: 0.5 } } },
    });

  it('is applied only together with a binding that goes on working, though a plain PUT saves it', async () => {
    const user = await verdict.user();
    const base = '/api/v1/namespaces/default';
    const applyAll = (documents, ...flags) => apply(user, JSON.stringify(documents), ...flags);
    const stored = async () => [
      (await user.get(`${base}/decisions/crew`)).body.status.version,
      (await user.get(`${base}/bindings/gate`)).body.status.state,
    ];
    await applyAll([
      verdict.modelDocument({ name: 'jev' }),
      manifest('Agent', 'helper', {}),
      manifest('Connector', 'chat', { platform: 'generic', secret: 's'.repeat(32) }),
      decision('repair'),
      binding('repair'),
    ]);

    const [mistyped, alone, forced] = await Promise.all([
      applyAll([decision('fix'), binding('fxi')]),
      applyAll([decision('fix')]),
      applyAll([decision('fix')], '--force'),
    ]);
    expect(mistyped).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Binding gate failed: .*fxi/) });
    for (const refused of [alone, forced]) {
      expect(refused).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringMatching(/^Binding 'gate' would stop: .*\nNothing was applied\.\n$/),
      });
    }
    expect(await stored()).toEqual([1, 'ready']);

    expect([(await applyAll([decision('fix'), binding('fix')])).code, await stored()]).toEqual([0, [2, 'ready']]);
    await succeeded(user.put(`${base}/decisions/crew`, decision('mend')));
    expect(await stored()).toEqual([3, 'needs_review']);
  });
});

it('prints warnings', async () => {
  const { code, stderr } = await apply(verdict.admin, 'kind: Team\nmetadata: { name: labelled, labels: { a: b } }');
  expect([code, stderr]).toEqual([0, 'Warning: Team labelled: metadata.labels is not kept for a Team\n']);
});

describe('with CI set', () => {
  const inCi = (as, input, ...flags) => runCli(['apply', '-f', '-', ...flags], { as, input, env: { CI: 'true' } });
  const agent = (name) => `kind: Agent\nmetadata: { name: ${name} }\n`;
  const agentsOf = async (user) => (await user.get('/api/v1/namespaces/default/agents')).body.total;

  it('makes no token that has nowhere to go', async () => {
    const user = await verdict.user();
    const replies = await Promise.all(
      [[], ['--dry-run'], ['--secrets-file', join(scratchFolder(), 'no/such/folder')]].map((flags) =>
        inCi(user, `${MODEL}---\n${agent('one')}`, ...flags),
      ),
    );
    for (const reply of replies)
      expect(reply).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('--secrets-file') });
    expect([await agentsOf(user), await user.catalog()]).toEqual([0, []]);
  });

  it('adds tokens to a private file, prints none, and needs no file once they exist', async () => {
    const [user, file] = [await verdict.user(), join(scratchFolder(), 'secrets.jsonl')];
    await inCi(user, agent('one'), '--secrets-file', file, '--dry-run');
    expect(existsSync(file)).toBe(false);
    const runs = [
      await inCi(user, agent('one'), '--secrets-file', file),
      await inCi(user, agent('two'), '--secrets-file', file, '--json'),
    ];
    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    expect(JSON.stringify(runs)).not.toMatch(/va_|whsec_/);

    const kept = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([kept.map(({ name }) => name), statSync(file).mode & 0o777]).toEqual([['one', 'two'], 0o600]);
    expect((await new Client(verdict.url, kept[0].secrets.token).get('/mcp')).status).toBe(405);
    expect(await inCi(user, agent('one'))).toMatchObject({ code: 0, stdout: 'Agent one unchanged\n' });
  });
});

describe('variables', () => {
  const withEnv = (as, documents, env) => runCli(['apply', '-f', '-'], { as, env, input: JSON.stringify(documents) });

  it("are filled in a provider key's and a connector's secrets, and a caller's placeholders are left", async () => {
    const user = await verdict.user();
    const model = await verdict.publishModel();
    onTestFinished(() => succeeded(verdict.admin.delete(model.path)));
    const headers = { 'x-project': 'id-${PROJECT}', 'x-user': '${user.name}' };
    const documents = [
      manifest('ProviderKey', 'ours', { provider: verdict.provider.url, apiKey: '${KEY}', headers }),
      manifest('Connector', 'chat', { platform: 'generic', secret: '${CHAT_SECRET}' }),
      manifest('Decision', 'risk', { model: model.id, question: { ...YES_NO, instructions: '${KEY}?' } }),
    ];
    const env = { KEY: 'sk-"$&', PROJECT: '7', CHAT_SECRET: `whsec_${Buffer.alloc(24, 7).toString('base64')}` };
    expect(await withEnv(user, documents, env)).toMatchObject({ code: 0, stderr: '' });

    await user.post('/api/v1/namespaces/default/decisions/risk/evaluate', { state: 'x' });
    expect(verdict.provider.lastCall).toMatchObject({
      headers: { authorization: 'Bearer sk-"$&', 'x-project': 'id-7', 'x-user': user.name },
      body: { questions: { risk: { instructions: '${KEY}?' } } },
    });
    documents[1].spec.secret = env.CHAT_SECRET;
    expect((await withEnv(user, [documents[1]], {})).stdout).toBe('Connector chat unchanged\n');
  });

  it.each([{}, { CHAT_SECRET: '' }])('are named when missing from %j', async (env) => {
    const connector = manifest('Connector', 'chat', { platform: 'generic', secret: '${CHAT_SECRET}' });
    expect(await withEnv(verdict.admin, [connector], env)).toEqual({
      code: 2,
      stdout: '',
      stderr: 'stdin:1 item 1: spec.secret needs the variable CHAT_SECRET, which is not set or is empty\n',
    });
  });

  it('are never filled in a Model, or after a second $', async () => {
    const documents = [
      verdict.modelDocument({ env: { api_key: '${KEY}' } }),
      manifest('ProviderKey', 'ours', { provider: 'openai', apiKey: '$${KEY}' }),
    ];
    const { code, stderr } = await withEnv(await verdict.user(), documents, { KEY: 'sk-local' });
    expect([code, stderr.match(/holds a placeholder that nothing would fill/g)?.length]).toEqual([1, 2]);
  });
});

describe('delete', () => {
  async function teamInUse() {
    const [user, team] = [await verdict.user(), verdict.uniqueName('team')];
    await apply(user, setUp(team));
    const hasAgent = async () => (await user.get(`/api/v1/namespaces/${team}/agents/helper`)).status === 200;
    return { user, team, hasAgent };
  }
  const WARNING = 'These use Agent helper, and stop working without it:\n  Binding gate\n';

  it('says what stops, and with no terminal goes ahead', async () => {
    const { user, team, hasAgent } = await teamInUse();
    const remove = (...args) => runCli(['delete', ...args, '-n', team], { as: user });
    expect(await remove('agent', 'helper', '--dry-run')).toEqual({
      code: 0,
      stdout: 'Agent helper deleted (dry run)\n',
      stderr: WARNING,
    });
    expect((await remove('model', 'jev', '--dry-run')).stderr).toContain('  Decision risk\n');
    expect((await remove('team', team, '--dry-run')).stderr).toContain('cannot be deleted while it has');
    expect([await hasAgent(), (await user.catalog()).some(({ namespace }) => namespace === team)]).toEqual([
      true,
      true,
    ]);

    expect(await remove('agent', 'helper')).toEqual({ code: 0, stdout: 'Agent helper deleted\n', stderr: WARNING });
    expect(await hasAgent()).toBe(false);
  });

  it('asks on a terminal', async () => {
    const { user, team, hasAgent } = await teamInUse();
    const asTerminal = 'data:text/javascript,process.stdin.isTTY = true';
    const answering = async (answer) => {
      const child = spawn(process.execPath, ['--import', asTerminal, CLI, 'delete', 'agent', 'helper', '-n', team], {
        env: { VERDICT_URL: user.url, VERDICT_TOKEN: user.token },
      });
      child.stderr.on(
        'data',
        (text) => String(text).includes('Delete it?') && child.stdin.writable && child.stdin.end(answer),
      );
      return (await once(child, 'close'))[0];
    };
    expect([await answering('n\n'), await hasAgent()]).toEqual([1, true]);
    expect([await answering('y\n'), await hasAgent()]).toEqual([0, false]);
  });
});

it.each([
  ['a repeated key', MODEL.replace('kind: Model', 'kind: Model\nkind: Model'), 'stdin:4: Map keys must be unique'],
  ['a syntax error beside a key', MODEL.replace('your-key', '"your-key'), 'stdin:17: Missing closing'],
  ['an unknown kind', MODEL.replace('kind: Model', 'kind: Pod'), 'kind must be one of Team, Model'],
  ['one resource twice', `${MODEL}---\n${MODEL}`, "Model 'jev' is also at stdin:2"],
  ['nothing', '# only a comment\n---\n', 'There are no resources'],
  ['a document that holds itself', '&a { spec: *a }', 'stdin:1: '],
])('refuses %s before it changes anything, and quotes no key', async (_name, input, message) => {
  const { code, stdout, stderr } = await apply(verdict.admin, input);
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)]);
  expect(stderr).not.toContain('your-key');
});

it('publishes, lists and deletes public models', async () => {
  const user = await verdict.user();
  expect((await apply(user, MODEL, '--public')).stderr).toContain('Admin access required');
  await apply(verdict.admin, MODEL, '--public', '--dry-run');
  expect(await user.catalog()).toEqual([]);
  await apply(verdict.admin, MODEL, '--public');
  expect(await user.catalog()).toMatchObject([{ displayName: 'TypeSafe Jev', type: 'public' }]);

  const { stdout } = await runCli(['get', 'models', '--public'], { as: verdict.admin });
  expect((await apply(verdict.admin, stdout, '--public')).stdout).toBe('Model jev unchanged\n');
  await succeeded(
    user.post('/api/v1/namespaces/default/decisions', manifest('Decision', 'risk', { model: 'jev', question: YES_NO })),
  );
  const { stderr } = await runCli(['delete', 'model', 'jev', '--public'], { as: verdict.admin });
  expect(stderr).toBe(`These use Model jev, and stop working without it:\n  Decision ${user.name}/risk\n`);
  expect(await user.catalog()).toEqual([]);
});

it('prints a starter that applies', async () => {
  const user = await verdict.user();
  const model = await verdict.addModel(user);
  const { stdout } = await runCli(['starters', 'needs-reply', '-m', model.name], { as: user });
  expect((await apply(user, stdout)).stdout).toBe('Decision needs-reply created\n');
});

it.each([
  [
    'names as they were written',
    'b: 1\n10: 2\n1.0: 3\nTrue: 4\n~: 5\n__proto__: 6',
    '{"b":1,"10":2,"1.0":3,"true":4,"~":5,"__proto__":6}',
  ],
  ['large integers', 'id: 9007199254740993', '{"id":9007199254740993}'],
  ['anchors and merges', 'a: &base { x: 1 }\nb: { <<: *base, y: 2 }', '{"a":{"x":1},"b":{"x":1,"y":2}}'],
  ['JSON with a BOM, tabs and CRLF', '\uFEFF{\r\n\t"a": [\r\n\t\t"no"\r\n\t]\r\n}\r\n', '{"a":["no"]}'],
  ['lone CRs', 'a:\r  b: 1\r', '{"a":{"b":1}}'],
  ['a Markdown fence', '```yaml\na: 1\n```\n', '{"a":1}'],
  ['a comment in JSON', '// mine\n{\n  "a": "//b"\n}', '{"a":"//b"}'],
  ['no-break spaces from a web page', 'a:\n\u00a0\u00a0b:\u00a01\nc:\u00a0d', '{"a":{"b":1},"c":"d"}'],
  ['tabs as the only indentation', 'a:\n\tb:\n\t\tc: 1', '{"a":{"b":{"c":1}}}'],
  ['a fence inside a text, untouched', 'a: |\n  ```\n  // b\n  ```\n', '{"a":"```\\n// b\\n```\\n"}'],
])('reads and writes %s', async (_name, yaml, json) => {
  const [document] = await readDocuments(scratchFile('file.yaml', yaml));
  expect(document.json.text).toBe(json);
  const written = toYaml(document.json);
  expect((await readDocuments(scratchFile('again.yaml', written)))[0].json.text).toBe(json);
  expect(parseAllDocuments(written)).toHaveLength(1);
});
