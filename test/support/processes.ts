import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/clients/cli/main.js');

/** An empty folder that goes when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'verdict-scratch-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** A real process, stopped when the test ends. It has none of this one's settings, and a home of its own. */
export function launch(command, args, { env = {}, cwd = scratchFolder(), input = '', isGroup = false } = {}) {
  const child = spawn(command, args, { cwd, detached: isGroup, env: { PATH: process.env.PATH, HOME: cwd, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    if (isGroup && child.exitCode === null) process.kill(-child.pid!, signal);
    else child.kill(signal);
    return ended;
  };
  onTestFinished(async () => {
    await stop();
  });

  /** The first match in what it has printed, once there is one. */
  const printed = (pattern) =>
    vi.waitFor(
      () =>
        (output.stdout + output.stderr).match(pattern) ??
        expect.fail(`No ${pattern} in:\n${output.stdout}${output.stderr}`),
      { timeout: 25_000, interval: 25 },
    );
  return { child, output, ended, stop, printed };
}

export const launchCli = (args, options?) => launch(process.execPath, [CLI, ...args], options);

/** Runs a command to its end, as a user of a test server if one is given. */
export function runCli(args, options = {}) {
  const { as, env } = options;
  const login = as && { VERDICT_URL: as.url, VERDICT_TOKEN: as.token };
  return launchCli(args, { ...options, env: { ...login, ...env } }).ended;
}
