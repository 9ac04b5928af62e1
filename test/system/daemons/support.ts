import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchCli, scratchFolder } from '../../support/processes.js';
import { eventually, trafficTeam } from '../../support/traffic.js';

/** A command that appends what it was given to runs.jsonl in its folder, and then runs `script`. */
export const recorder = (script = '') => [
  process.execPath,
  '-e',
  `const input = fs.readFileSync(0, 'utf8');
   const { text } = JSON.parse(input).data.message;
   fs.appendFileSync('runs.jsonl', JSON.stringify({ text, input, env: process.env, pid: process.pid }) + '\\n');
   ${script}`,
];

/** A team with the daemon `box`, and its agent `worker` behind a gate that every answered message passes. */
export async function daemonTeam(verdict, receiver, { decision = {}, ...options } = {}) {
  const team = await trafficTeam(verdict, receiver, options);
  const box = await team.create('Daemon', 'box', {});
  const worker = await team.create('Agent', 'worker', { daemon: 'box' });
  const risk = await team.decision('risk', { sample: { text: 'x' }, ...decision });
  const rules = { when: { values: [true] } };
  const gate = await team.create('Binding', 'gate', {
    use: 'channel',
    connector: 'chat',
    channels: ['help'],
    agent: 'worker',
    decision: 'risk',
    rules,
  });
  const cwd = scratchFolder();
  const statusOf = async ({ path }) => (await team.owner.get(path)).body.status;
  const becomes = (resource, state) =>
    eventually(async () => {
      const status = await statusOf(resource);
      expect(status.state).toBe(state);
      return status;
    });

  const launch = (args, env = {}) =>
    launchCli(['daemon', ...args], {
      cwd,
      env: { VERDICT_URL: verdict.url, VERDICT_TOKEN: box.status.secrets.token, ...env },
    });
  /** Starts a real daemon process, and waits until the server can use it. */
  async function start(args, env = {}) {
    const process = launch(args, env);
    await becomes(box, 'ready');
    return process;
  }
  const file = join(cwd, 'runs.jsonl');
  const runs = () =>
    existsSync(file)
      ? readFileSync(file, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  return { ...team, box, worker, risk, gate, cwd, statusOf, becomes, launch, start, runs };
}
