import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

/** Starts `verdict exec` as the admin, with no saved login but what the test writes under the server's data folder. */
export function startExec(verdict, args, env = {}) {
  const child = spawn(process.execPath, ['dist/clients/cli/main.js', 'exec', ...args], {
    env: {
      PATH: process.env.PATH,
      XDG_CONFIG_HOME: verdict.env.VERDICT_DATA_DIR,
      VERDICT_DATA_DIR: verdict.env.VERDICT_DATA_DIR,
      VERDICT_URL: verdict.url,
      VERDICT_TOKEN: verdict.admin.token,
      ...env,
    },
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    child,
    nextLine: async () => (await lines.next()).value,
    ended: Promise.all([once(child, 'exit'), text(child.stderr)]).then(([[code], stderr]) => ({ code, stderr })),
  };
}
