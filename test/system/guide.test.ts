import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, launch, launchCli, ROOT, scratchFolder } from '../support/processes.js';

const SEPARATOR = '--- next ---';

/** Each block of commands, with the output that the page shows after it, if any. */
function stepsOf(page) {
  const blocks = readFileSync(join(ROOT, page), 'utf8').matchAll(/```sh\n([^`]*)```(?:\n\n```text\n([^`]*)```)?/g);
  return Array.from(blocks, ([, commands, output = '']) => ({ commands, output }));
}

/** Times differ from run to run, and with them the widths of a table. */
const steady = (text) => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME').replace(/ +/g, ' ');

it("the Apps guide's commands print what it shows", async () => {
  const cwd = scratchFolder();
  symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'));
  const [, port] = await launchCli(['serve'], { cwd, env: { PORT: '0' } }).printed(
    /listening on http:\/\/[\d.]+:(\d+)/,
  );
  const steps = stepsOf('docs/apps-guide.md');
  const script = [
    `npx() { node '${CLI}' "\${@:2}"; }`,
    ...steps.map(({ commands }) => `${commands.replaceAll(':8000', `:${port}`)}echo '${SEPARATOR}'`),
  ].join('\n');

  const { code, stdout, stderr } = await launch('bash', ['-ec', script], { cwd }).ended;
  expect(code, stderr).toBe(0);
  expect(steps.length).toBeGreaterThan(5);
  expect(stdout.split(`${SEPARATOR}\n`).slice(0, -1).map(steady)).toEqual(steps.map(({ output }) => steady(output)));
});
