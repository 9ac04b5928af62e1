import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { JsonText } from '../../src/platform/json/json-text.js';
import { snippetsOf } from '../../web/src/features/playground/snippets.js';
import { useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();

const NODE = [process.execPath, '--input-type=module', '-e'];
const PROGRAMS = {
  curl: ['sh', '-c'],
  Python: ['python3', '-c'],
  JavaScript: NODE,
  'TypeSafe SDK': NODE,
  'OpenAI SDK': NODE,
};
const isInstalled = (tool) => spawnSync(PROGRAMS[tool][0], ['--version']).error === undefined;
const TEXT = 'It\'s "$HOME", `echo a`, $(echo b), ${c} and \\n\n电梯';

/** Runs one tool's code for two models, and gives what the provider was sent. */
async function callsOf(tool, state, question) {
  const names = [(await verdict.addModel(verdict.admin)).name, (await verdict.addModel(verdict.admin)).name];
  const code = snippetsOf(verdict.url, names, { state, questions: new Map([['risk', question]]) })[tool];
  const [program, ...options] = PROGRAMS[tool];
  const env = { PATH: process.env.PATH, VERDICT_TOKEN: verdict.admin.token };
  const { stdout } = await promisify(execFile)(program, [...options, code], { env });
  expect(stdout.match(/"risk"/g)).toHaveLength(2);
  return verdict.provider.calls;
}

it.each(['curl', 'Python', 'TypeSafe SDK', 'OpenAI SDK'].filter(isInstalled))(
  "runs the playground's %s code for each model, with the text intact",
  async (tool) => {
    const calls = await callsOf(tool, JsonText.of(TEXT), JsonText.of(YES_NO));
    expect(calls.map(({ body }) => body.state)).toEqual([TEXT, TEXT]);
  },
);

it.each(['curl', 'Python', 'JavaScript'].filter(isInstalled))(
  'keeps a large integer and the order of numeric options in %s',
  async (tool) => {
    const state = JsonText.parse(`{"order":12345678901234567891,"paid":true,"text":${JSON.stringify(TEXT)}}`);
    const question = JsonText.parse('{"type":"choice","instructions":"Which floor?","criteria":{"10":null,"2":null}}');
    const [{ text, body }] = await callsOf(tool, state, question);
    expect(text.replaceAll(/\s/g, '')).toMatch(/"order":12345678901234567891,"paid":true.*"10":null,"2":null/);
    expect(body.state.text).toBe(TEXT);
  },
);
