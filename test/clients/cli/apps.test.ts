import { asApp, requestIdOf, teamWithApps } from '../../gateway/apps/fixtures.js';
import { succeeded } from '../../support/client.js';
import { runCli } from '../../support/processes.js';
import { useVerdict, YES_NO } from '../../support/verdict.js';

const verdict = useVerdict();
const cellsOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.split(/ {2,}/));

it('shows spending, calls and costs, takes feedback and renews a token', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ budget: { dollars: 5, calls: 100 } });
  const cli = (...args) => runCli([...args, '-n', team.namespace], { as: team.owner });
  const id = requestIdOf(await app.ask(team.priced.name, { metadata: { order: 7 } }));

  const [apps, calls, feedback, costs, renewed] = await Promise.all([
    cli('apps'),
    cli('calls', '--metadata', 'order=7'),
    cli('calls', 'feedback', id, 'no'),
    runCli(['costs', '--csv', '--by', 'app'], { as: verdict.admin }),
    cli('apps', 'renew', app.name, '--grace', '1h'),
  ]);
  expect(cellsOf(apps)[1].slice(0, 5)).toEqual([app.name, 'ready', 'month', '1 of 100', '$0.001 of $5.00']);
  expect(cellsOf(calls)[1]).toEqual([
    id,
    expect.any(String),
    app.name,
    team.priced.name,
    expect.any(String),
    '$0.001',
    'risk: yes 90.0%',
  ]);
  expect(feedback.stdout).toBe('Noted false for risk, which the model got wrong.\n');
  expect(costs.stdout).toContain(`${app.name},1,0,100,10,0.001,0.001`);
  for (const holder of [app, asApp(verdict.url, renewed.stdout.trim())]) await succeeded(holder.ask(team.model.name));
  expect(cellsOf(await cli('calls', 'show', id))).toContainEqual(['risk', 'yes 90.0%. Feedback: false']);
});

it('makes a key that can ask and cannot make another', async () => {
  const user = await verdict.user();
  await verdict.addModel(user);
  const { stdout } = await runCli(['api-keys', 'create', 'ci', '--execute-only', '--expires', '2099-01-01'], {
    as: user,
  });
  const as = asApp(verdict.url, stdout.trim());
  const [asked, minted, listed] = await Promise.all([
    runCli(['ask', 'Stuck', '-q', 'Risk?'], { as }),
    runCli(['api-keys', 'create', 'another'], { as }),
    runCli(['api-keys'], { as: user }),
  ]);
  expect([asked.code, minted.code, minted.stderr]).toEqual([0, 1, expect.stringContaining('can only ask')]);
  expect(cellsOf(listed)[1].slice(3, 5)).toEqual(['execute', '2099-01-01T00:00:00.000Z']);
});

it("records a Smart App's calls under an App, as the user and within its budget", async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ budget: { calls: 1 } }, { name: '前台 a/b' });
  const body = JSON.stringify({ model: team.model.id, state: 'Stuck', questions: { risk: YES_NO } });
  const script = `for (const _ of [1, 2]) console.log((await (await fetch(process.env.WEWORK_DECISION_ROUTER_BASE_URL + '/v1/decisions', {
    method: 'POST', body: process.argv[1], headers: { authorization: 'Bearer wework-local-router', 'content-type': 'application/json' },
  })).json()).error?.code)`;
  const exec = (name) =>
    runCli(
      ['exec', '--app', name, '-n', team.namespace, '--', process.execPath, '--input-type=module', '-e', script, body],
      { as: team.owner },
    );

  expect(await Promise.all([exec(app.name), exec('mistyped')])).toMatchObject([
    { code: 0, stdout: 'undefined\nbudget_exceeded\n' },
    { code: 1, stderr: expect.stringContaining("no App named 'mistyped'") },
  ]);
  expect((await team.read('calls')).items).toMatchObject([
    { error: 'budget_exceeded' },
    { app: app.name, user: 'admin', error: null },
  ]);
});
