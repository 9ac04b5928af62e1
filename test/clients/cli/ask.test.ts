import { statSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, scratchFile, scratchFolder } from '../../support/processes.js';
import { CHOICE, PASSWORD, SCORE, useVerdict, YES_NO } from '../../support/verdict.js';
import { workbench } from '../../support/workbench.js';

const verdict = useVerdict();
let user;
let model;

beforeAll(async () => {
  user = await verdict.user();
  model = await verdict.addModel(user, { name: 'jev' });
});

const ask = (args, options = {}) => runCli(['ask', ...args], { as: user, ...options });

describe('ask', () => {
  it('draws a choice as bars, in the order of its options', async () => {
    verdict.provider.reply({
      answers: { answer: { type: 'choice', choice: '2', probabilities: { 2: 0.75, b: 0.25 } } },
    });
    expect(await ask(['The lift is stuck', '-c', 'b=Machines = lifts', '-c', '2'])).toEqual({
      code: 0,
      stderr: '',
      stdout: '2\n  b  ████████░░░░░░░░░░░░░░░░░░░░░░   25.0%\n  2  ███████████████████████░░░░░░░   75.0%\n',
    });
    expect(verdict.provider.lastCall.text).toContain('"criteria":{"b":"Machines = lifts","2":null}');
  });

  it('reads the text from stdin or a file', async () => {
    const yesNo = await ask(['-q', 'At risk?'], { input: '电梯坏了' });
    expect([yesNo.stdout.split('\n')[0], verdict.provider.lastCall.body.state]).toEqual(['yes', '电梯坏了']);

    const score = await ask([
      '-f',
      scratchFile('state.json', '\uFEFF{"id": 9007199254740993}'),
      '--structured',
      '-l',
      'Low',
      '-l',
      'High',
    ]);
    expect(score.stdout).toMatch(/^0\.00 on a scale of 0 to 1\n {2}0 Low .*100\.0%\n {2}1 High /);
    expect(verdict.provider.lastCall.text).toContain('"state":{"id": 9007199254740993}');
  });

  it('asks a file of questions of a model by name, and prints JSON', async () => {
    const questions = scratchFile('questions.json', JSON.stringify({ risk: YES_NO, soon: SCORE }));
    const { stdout } = await ask(['x', '--questions', questions, '-m', 'jev', '--json']);
    expect(JSON.parse(stdout).answers).toMatchObject({ risk: { noul: 0.9 }, soon: { score: 0 } });
  });

  it('asks a saved decision, and exits with 5 when it is unavailable', async () => {
    const team = await workbench(verdict, { owner: user });
    await team.decision('crew', { question: CHOICE });
    const args = ['x', '--decision', 'crew', '-n', team.namespace];
    expect(await ask(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^repair\n/) });
    verdict.provider.reply({}, 503);
    expect(await ask(args)).toMatchObject({
      code: 5,
      stdout: 'unavailable (provider): Decision upstream is unavailable\n',
    });
  });

  it('exits with 5 on a refusal', async () => {
    verdict.provider.reply({ answers: { answer: { type: 'refusal' } } });
    expect(await ask(['x', '-q', 'At risk?'])).toMatchObject({
      code: 5,
      stdout: 'refused: the model gave no answer\n',
    });
  });

  it.each([
    [1, ['x', '-l', 'Only'], {}, 'must hold 2 to 10 levels'],
    [2, ['x'], {}, 'Say what to ask'],
    [2, ['x', '--nonsense'], {}, "unknown option '--nonsense'"],
    [2, ['-f', 'missing.txt', '-q', 'Risk?'], {}, 'missing.txt cannot be read'],
    [2, ['x', '-q', 'Risk?'], { VERDICT_TOKEN: 'two\nlines' }, 'VERDICT_TOKEN must be one word'],
    [3, ['x', '-q', 'Risk?'], { VERDICT_TOKEN: 'wrong' }, 'Run verdict login'],
  ])('exits with %i on %j %j', async (code, args, env, message) => {
    expect(await ask(args, { env })).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
  });

  it('exits with 4 where something else answers', async () => {
    verdict.provider.reply('<html>', 502);
    expect(await ask(['x', '-q', 'Risk?'], { env: { VERDICT_URL: verdict.provider.url } })).toMatchObject({ code: 4 });
  });
});

describe('login', () => {
  it('is remembered in a private file, and sent to no other server', async () => {
    const cwd = scratchFolder();
    expect(
      await runCli(['login', '--url', `${verdict.url}/`, '-u', user.name], { cwd, input: `${PASSWORD}\n` }),
    ).toMatchObject({ code: 0 });
    expect(statSync(join(cwd, '.config/verdict/login.json')).mode & 0o777).toBe(0o600);
    expect((await runCli(['models'], { cwd })).stdout).toContain(`jev      jev-latest   systemone  personal`);
    expect(JSON.parse((await runCli(['models', '--json'], { cwd })).stdout).defaultModel).toBe(model.id);

    verdict.provider.reply({}, 401);
    await runCli(['models'], { cwd, env: { VERDICT_URL: verdict.provider.url } });
    expect(verdict.provider.lastCall.headers.authorization).toBeUndefined();
  });

  it('exits with 3 on a wrong password', async () => {
    const refused = await runCli(['login', '--url', verdict.url], { input: `${user.name}\nwrong\n` });
    expect(refused).toEqual({ code: 3, stdout: '', stderr: 'Invalid username or password\n' });
  });
});
