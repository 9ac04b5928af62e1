import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { JsonText } from '../../src/platform/json/json-text.js';
import { snippetsOf } from '../../web/src/features/playground/snippets.js';
import { useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();

it.each([
  ['curl', ['sh', '-c']],
  ['TypeSafe SDK', [process.execPath, '--input-type=module', '-e']],
])("runs the playground's %s code, with the text intact", async (tool, [program, ...options]) => {
  const state = 'It\'s "$HOME", `echo a`, $(echo b), ${c} and \\n\n电梯';
  const { id } = await verdict.addModel(verdict.admin);
  const request = { state: JsonText.of(state), questions: new Map([['risk', JsonText.of(YES_NO)]]) };
  const env = { PATH: process.env.PATH, VERDICT_TOKEN: verdict.admin.token };

  const { stdout } = await promisify(execFile)(program, [...options, snippetsOf(verdict.url, id, request)[tool]], {
    env,
  });
  expect(stdout).toMatch(/"noul": ?0.9/);
  expect(verdict.provider.lastCall.body.state).toBe(state);
});
