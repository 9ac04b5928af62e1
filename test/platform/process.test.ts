import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, succeeded } from '../support/client.js';
import { freshDatabase } from '../support/database.js';
import { answerEverything, MockProvider } from '../support/mock-provider.js';
import { SECRET_KEY, TestVerdict, YES_NO } from '../support/verdict.js';

const MAIN = join(import.meta.dirname, '../../dist/clients/cli/main.js');

function serve(env) {
  const cwd = mkdtempSync(join(tmpdir(), 'verdict-process-'));
  const child = spawn(process.execPath, [MAIN, 'serve'], { cwd, env });
  const run = { child, stdout: '', stderr: '', exit: once(child, 'close') };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (run[stream] += chunk));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await run.exit;
    rmSync(cwd, { recursive: true });
  });
  return run;
}

it('stops with one line for a bad setting', async () => {
  const run = serve({ PORT: 'eighty' });
  expect(await run.exit).toEqual([1, null]);
  expect(run.stderr).toBe('PORT must be a whole number from 0 to 65535\n');
});

it('prints its address and a first password, and on SIGTERM finishes what is under way', async () => {
  const [database, provider] = [await freshDatabase(), await MockProvider.start()];
  onTestFinished(() => Promise.all([provider.stop(), database.drop()]));
  const run = serve({
    ...database.env,
    PORT: '0',
    VERDICT_SECRET_KEY: SECRET_KEY,
    VERDICT_TRUSTED_HOSTS: provider.host,
    VERDICT_EMBEDDED_MODEL: 'off',
  });
  const [url] = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(run.stdout), { timeout: 25_000 });
  const verdict = Object.assign(new TestVerdict(), { url, provider, anonymous: new Client(url) });
  const admin = await verdict.logIn('admin', /password: (\S+)/.exec(run.stdout)[1]);
  const { id } = await verdict.addModel(admin);

  provider.handle(async (call) => {
    run.child.kill('SIGTERM');
    const isClosing = () =>
      admin.get('/healthz').then(
        ({ status }) => status === 503,
        () => true,
      );
    await vi.waitUntil(isClosing, { timeout: 10_000 });
    return answerEverything(call);
  });
  expect((await succeeded(admin.execute(id, { q: YES_NO }))).answers).toEqual({ q: { type: 'noul', noul: 0.9 } });
  expect(await run.exit).toEqual([0, null]);
  expect(run.stderr).toBe('');
});
