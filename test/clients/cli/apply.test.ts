import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { readDocuments, toYaml } from '../../../src/clients/cli/documents.js';
import { ROOT, runCli, scratchFile } from '../../support/processes.js';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../../support/verdict.js';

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
  await apply(user, document.replace(PROVIDER_KEY, 'sk-new'));
  await user.execute((await user.catalog())[0].id, { risk: YES_NO });
  expect(verdict.provider.lastCall.headers.authorization).toBe('Bearer sk-new');
});

it('goes on past a refused resource, names its line and field, and exits with 1', async () => {
  const user = await verdict.user();
  const broken = `${MODEL}---\nkind: Agent\nmetadata: { name: helper }\nspec: { decisions: [nothing] }\n`;
  expect(await apply(user, broken, '--dry-run')).toEqual({
    code: 1,
    stdout: 'Model jev created (dry run)\n',
    stderr: expect.stringContaining(
      'stdin:18: Invalid Agent resource: spec.decisions[0] must name an existing Decision',
    ),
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
  await runCli(['delete', 'model', 'jev', '--public'], { as: verdict.admin });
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
