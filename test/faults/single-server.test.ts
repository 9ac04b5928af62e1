import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, succeeded } from '../support/client.js';
import { MockProvider } from '../support/mock-provider.js';
import { CLI, scratchFolder } from '../support/processes.js';
import { freePort, Service } from '../support/service.js';
import { HOOK_SECRET, sendMessage } from '../support/traffic.js';
import { CHOICE, PASSWORD, SECRET_KEY, TestVerdict, YES_NO } from '../support/verdict.js';
import { workbench } from '../support/workbench.js';
import { edit, gateSpec } from '../traffic/fixtures.js';

const PATIENCE = { timeout: 120_000, interval: 50 };
const THREADS = 20;

/** `verdict serve` on SQLite, and `verdict daemon` with a command that notes each message that it gets. */
async function setScene() {
  const [cwd, port, provider] = [scratchFolder(), await freePort(), await MockProvider.start()];
  const [server, daemon, url] = [new Service(), new Service(), `http://127.0.0.1:${port}`];
  onTestFinished(() => Promise.all([server.stop(), daemon.stop(), provider.stop()]).then(() => {}));
  const env = {
    PORT: port,
    VERDICT_SECRET_KEY: SECRET_KEY,
    VERDICT_ADMIN_PASSWORD: PASSWORD,
    VERDICT_TRUSTED_HOSTS: '127.0.0.1',
    VERDICT_EMBEDDED_MODEL: 'off',
  };
  const serve = () => server.run(process.execPath, [CLI, 'serve'], 'is listening', { env, cwd });
  await serve();

  const verdict = Object.assign(new TestVerdict(), { url, provider, anonymous: new Client(url) });
  verdict.admin = await verdict.logIn('admin');
  const team = await workbench(verdict);
  const connector = await team.create('Connector', 'chat', { platform: 'generic', secret: HOOK_SECRET });
  const decision = await team.decision('needs-reply');
  const box = await team.create('Daemon', 'box', {});
  await team.create('Agent', 'builder', { daemon: 'box' });
  const gate = await team.create('Binding', 'gate', gateSpec('builder'));

  const runs = join(cwd, 'runs.jsonl');
  writeFileSync(runs, '');
  const command = ['sh', '-c', 'printf "%s\\n" "$(cat)" >> runs.jsonl; sleep 0.02'];
  await daemon.run(process.execPath, [CLI, 'daemon', '--', ...command], 'Agents:', {
    env: { VERDICT_URL: url, VERDICT_TOKEN: box.status.secrets.token },
    cwd,
  });
  const arrived = () =>
    readFileSync(runs, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => Number(JSON.parse(line).data.message.id));
  return { ...team, server, daemon, serve, connector, decision, gate, arrived };
}

it("delivers every acknowledged message to a daemon's agent through a restart, a kill and a broken binding", async () => {
  const { owner, base, server, daemon, serve, connector, decision, gate, arrived } = await setScene();
  let sent = 0;
  async function send(count) {
    for (const end = sent + count; sent < end; sent++)
      await succeeded(sendMessage(connector, { id: String(sent), threadId: `thread-${sent % THREADS}`, text: 'Help' }));
  }

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    await send(200);
    await server.stop(signal);
    expect(new Set(arrived()).size).toBeLessThan(sent);
    await serve();
  }
  await edit(owner, decision, { question: CHOICE });
  await send(100);
  await vi.waitFor(
    async () => expect((await owner.get(gate.path)).body.status.heldEvents).toBeGreaterThan(99),
    PATIENCE,
  );
  await edit(owner, decision, { question: YES_NO });
  await send(100);

  const waiting = async (list) => (await succeeded(owner.get(`${base}/${list}`))).items;
  await vi.waitFor(async () => {
    expect(new Set(arrived()).size).toBe(sent);
    expect(await waiting('deliveries?status=pending')).toEqual([]);
  }, PATIENCE);
  const byThread = (ids) => ids.toSorted((a, b) => (a % THREADS) - (b % THREADS));
  expect(byThread(arrived())).toEqual(byThread([...Array(sent).keys()]));
  expect([await waiting('events?status=held'), await waiting('deliveries?status=dead')]).toEqual([[], []]);
  expect([daemon.isRunning, daemon.starts, server.output.match(/^.*"level":"error".*$/gm)]).toEqual([true, 1, null]);
});
