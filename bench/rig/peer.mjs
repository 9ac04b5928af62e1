import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, startServer } from './processes.mjs';
import { QUESTION, STATE } from './verdict.mjs';

export const PEER = '@portkey-ai/gateway@1.15.2';

/** Installs the peer on first use, apart from the project's own packages. */
export function startPeer() {
  const prefix = join(ROOT, 'node_modules/.cache', PEER.replace('/', '-'));
  const script = join(prefix, 'node_modules/@portkey-ai/gateway/build/start-server.js');
  if (!existsSync(script)) {
    mkdirSync(prefix, { recursive: true });
    const options = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...options, PEER], { stdio: ['ignore', 2, 2] });
  }
  return startServer(script, { args: ['--headless'] });
}

/** The peer knows no decisions, so it gets the same question and state as a chat request. */
export function chatThrough(server, providerUrl) {
  const messages = [
    { role: 'system', content: JSON.stringify(QUESTION) },
    { role: 'user', content: STATE },
  ];
  return {
    server,
    path: '/v1/chat/completions',
    headers: {
      authorization: 'Bearer sk-bench',
      'x-portkey-provider': 'openai',
      'x-portkey-custom-host': `${providerUrl}/v1`,
    },
    body: JSON.stringify({ model: 'bench', messages }),
  };
}
