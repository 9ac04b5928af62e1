import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Answer } from '../../../gateway/decisions/answer.js';
import { FIRST_ADMIN, generatePassword } from '../../../identity/auth/first-admin.js';
import type { StepDto } from '../../../workbench/evaluations/history/evaluation.dto.js';
import { ApiClient } from '../api-client.js';
import { type OutputOptions, print, report } from '../output.js';
import { startServer } from '../serve.js';
import { HelpDesk, type Routed } from './help-desk.js';
import { AGENTS, MESSAGES, TEAM } from './scenario.js';

export async function demo(options: OutputOptions): Promise<void> {
  const folder: string = mkdtempSync(join(tmpdir(), 'verdict-demo-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const agentsHost: string = await startAgents();
  const password: string = generatePassword();
  // None of this shell's settings but the port, so that it can never touch a real database.
  const { url } = await startServer({
    PORT: process.env.PORT,
    VERDICT_DATA_DIR: folder,
    VERDICT_ADMIN_PASSWORD: password,
    VERDICT_TRUSTED_HOSTS: agentsHost,
    VERDICT_LOG_LEVEL: 'warn',
  });
  const login: object = { user_name: FIRST_ADMIN, password };
  const { access_token: token } = await new ApiClient({ url }).post<{ access_token: string }>('/api/auth/login', login);

  if (!options.json)
    print(`A shared bot routes the team '${TEAM}' to ${Object.keys(AGENTS).join(', ')}, on the embedded model.\n`);
  const desk: HelpDesk = await HelpDesk.open(new ApiClient({ url, token }), `http://${agentsHost}`);
  const route = async (text: string): Promise<void> => {
    const routed: Routed = await desk.send(text);
    report(options, routed, () => describe(routed));
  };
  for (const text of MESSAGES) await route(text);

  report(options, { url, user: FIRST_ADMIN, password }, () =>
    [
      `The demo is up at ${url}. Sign in as ${FIRST_ADMIN} with the password ${password}`,
      'Type a message to route it. Ctrl-C ends the demo and deletes its data.\n',
    ].join('\n'),
  );
  for await (const line of createInterface({ input: process.stdin })) if (line.trim() !== '') await route(line);
}

/** The agents are webhooks that accept whatever they are given. */
async function startAgents(): Promise<string> {
  const server: Server = createServer((request, response) => request.resume().once('end', () => response.end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function describe({ text, deliveredTo, evaluation }: Routed): string {
  return [
    `"${text}"`,
    `  to:  ${deliveredTo.join(', ') || 'nobody'}`,
    `  why: ${evaluation.steps
      .filter(({ reached }) => reached)
      .map(describeStep)
      .join(', then ')}`,
    `       ${evaluation.explanation}\n`,
  ].join('\n');
}

function describeStep({ decision, answer: given, reason }: StepDto): string {
  const answer: Answer | undefined = given as Answer | undefined;
  const percent = (probability: number): string => `${Math.round(probability * 100)}%`;
  if (answer?.type === 'choice')
    return `${decision} is ${answer.choice} (${percent(answer.probabilities[answer.choice]!)})`;
  if (answer?.type === 'noul') return `${decision} is ${percent(answer.noul)} likely`;
  if (answer?.type === 'score') return `${decision} is ${answer.score.toFixed(1)}`;
  return `${decision} gave no answer (${reason ?? 'refused'})`;
}
