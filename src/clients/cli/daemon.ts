import 'reflect-metadata';
import { dirname } from 'node:path';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { AddressPolicy } from '../../platform/outbound/address-policy.js';
import { HostList } from '../../platform/outbound/host-list.js';
import { OutboundClient } from '../../platform/outbound/outbound-client.js';
import { loadSettings, type Settings } from '../../platform/settings/settings.js';
import { DAEMON_TOKEN_PREFIX } from '../../workbench/agents/daemons/protocol.js';
import { CommandRunner, type Log } from '../daemon/command-runner.js';
import { DaemonClient, type DaemonExit } from '../daemon/daemon-client.js';
import { ANY_AGENT, type DaemonConfig, parseDaemonConfig } from '../daemon/daemon-config.js';
import { Forwarder } from '../daemon/forwarder.js';
import { currentConnection } from './connection.js';
import { readDocuments } from './documents.js';
import { CommandError, EXIT, usageError } from './exit.js';
import { type OutputOptions, report } from './output.js';

export interface DaemonOptions extends OutputOptions {
  readonly config?: string;
  readonly cwd?: string;
  readonly timeout?: number;
  readonly concurrency?: number;
  readonly reply?: boolean;
  readonly keepEnv?: string[];
}

export async function daemon(command: string[], options: DaemonOptions): Promise<void> {
  const config: DaemonConfig = await configOf(command, options);
  const { url, token = '' } = currentConnection();
  if (!token.startsWith(DAEMON_TOKEN_PREFIX) || !/^[\w-]+$/.test(token)) {
    throw usageError(
      `Set VERDICT_TOKEN to the token that the Daemon got when it was created (${DAEMON_TOKEN_PREFIX}…)`,
    );
  }
  const { VERDICT_TRUSTED_HOSTS, VERDICT_OUTBOUND_PROXY, VERDICT_OUTBOUND_PROXY_BYPASS } = process.env;
  const settings: Settings = loadSettings({
    VERDICT_TRUSTED_HOSTS,
    VERDICT_OUTBOUND_PROXY,
    VERDICT_OUTBOUND_PROXY_BYPASS,
  });
  const outbound: OutboundClient = new OutboundClient(new AddressPolicy(settings), settings);
  const log: Log = (msg) => report(options, { time: new Date(), msg }, () => `${new Date().toISOString()} ${msg}`);
  const runner: CommandRunner = new CommandRunner(config, token, log);
  const forwarder: Forwarder = new Forwarder(outbound, config.maxEvaluations);

  const stop: AbortController = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
  const client: DaemonClient = new DaemonClient({ url, token, proxy: proxyTo(url, settings), runner, forwarder, log });
  const ending: DaemonExit = await client.run(stop.signal);
  await Promise.all([runner.stop(), outbound.onApplicationShutdown()]);
  if (ending === 'refused') throw new CommandError(EXIT.notLoggedIn, `${url} does not accept this daemon's token`);
  if (ending === 'replaced') throw new CommandError(EXIT.failed, 'Another daemon has connected with this token');
}

async function configOf(command: string[], options: DaemonOptions): Promise<DaemonConfig> {
  const { config: file, cwd, timeout: timeoutSeconds, concurrency, reply, keepEnv } = options;
  if (
    file === undefined
      ? command.length === 0
      : (command[0] ?? cwd ?? timeoutSeconds ?? concurrency ?? reply ?? keepEnv) !== undefined
  ) {
    throw usageError('Give either a command after --, with its options, or --config');
  }
  try {
    if (file !== undefined) return parseDaemonConfig((await readDocuments(file))[0]?.json.value, dirname(file));
    return parseDaemonConfig(
      { agents: { [ANY_AGENT]: { command, cwd, timeoutSeconds, concurrency, reply, keepEnv } } },
      '.',
    );
  } catch (error: unknown) {
    if (!(error instanceof InvalidInput)) throw error;
    throw usageError(
      file === undefined ? error.message.replaceAll(`agents.${ANY_AGENT}.`, '') : `${file}: ${error.message}`,
    );
  }
}

function proxyTo(url: string, settings: Settings): HttpsProxyAgent<string> | undefined {
  const { VERDICT_OUTBOUND_PROXY: proxy, VERDICT_OUTBOUND_PROXY_BYPASS: bypass } = settings;
  return proxy === undefined || new HostList(bypass).has(new URL(url)) ? undefined : new HttpsProxyAgent(proxy);
}
