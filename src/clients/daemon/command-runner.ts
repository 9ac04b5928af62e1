import { setMaxListeners } from 'node:events';
import { Semaphore } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import { objectOrEmpty } from '../../platform/json/json-text.js';
import type { CommandEnd, CommandRequest } from '../../workbench/agents/daemons/protocol.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import { appEnvironment } from '../executor/app-environment.js';
import { ANY_AGENT, type CommandConfig, type DaemonConfig } from './daemon-config.js';
import { runCommand } from './run-command.js';

/** Many more than a server can have under way when it dies. */
const SUCCESSES_KEPT: number = 1000;

export type Log = (message: string) => void;

/** Hands deliveries to the commands of this machine. The server chooses the agent and the input, and nothing else. */
export class CommandRunner {
  private readonly places: Map<CommandConfig, Semaphore>;
  /** Runs whose end the server has not heard of. One that it sends again after a lost connection is not run twice. */
  private readonly unreported: Map<string, Promise<CommandEnd>> = new Map();
  /** A server may die after it has heard of a success and before it has stored it, and then asks for that run again. */
  private readonly successes: LRUCache<string, CommandEnd> = new LRUCache({ max: SUCCESSES_KEPT });
  private readonly stopping: AbortController = new AbortController();

  constructor(
    private readonly config: DaemonConfig,
    private readonly token: string,
    private readonly log: Log,
  ) {
    this.places = new Map([...config.commands.values()].map((each) => [each, new Semaphore(each.concurrency)]));
    setMaxListeners(0, this.stopping.signal);
  }

  commandFor(agent: string): CommandConfig | undefined {
    return this.config.commands.get(agent) ?? this.config.commands.get(ANY_AGENT);
  }

  async deliver(request: CommandRequest): Promise<CommandEnd> {
    const key: string = `${request.deliveryId} ${request.run}`;
    const success: CommandEnd | undefined = this.successes.get(key);
    if (success !== undefined) return success;

    const running: Promise<CommandEnd> = this.unreported.get(request.deliveryId) ?? this.run(request);
    this.unreported.set(request.deliveryId, running);
    const ended: CommandEnd = await running;
    if (ended.end === 'exited' && ended.code === 0) this.successes.set(key, ended);
    return ended;
  }

  reported(deliveryId: string): void {
    this.unreported.delete(deliveryId);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.unreported.values());
  }

  private async run(delivery: CommandRequest): Promise<CommandEnd> {
    const { deliveryId, agent, payload: stdin } = delivery;
    const config: CommandConfig | undefined = this.commandFor(agent);
    if (config === undefined) return { end: 'no command' };
    try {
      const ended: CommandEnd = await this.places
        .get(config)!
        .runExclusive(() =>
          runCommand(config, { stdin, env: this.environmentFor(config, delivery), signal: this.stopping.signal }),
        );
      this.log(`${deliveryId} for ${agent}: ${ended.end}${ended.code === undefined ? '' : ` with ${ended.code}`}`);
      return ended;
    } catch (error: unknown) {
      this.log(`${deliveryId} for ${agent}: not started in ${config.cwd} (${(error as Error).message})`);
      return { end: 'not started' };
    }
  }

  private environmentFor(
    { keepEnv: keep }: CommandConfig,
    { deliveryId, agent, payload }: CommandRequest,
  ): NodeJS.ProcessEnv {
    const { runtime, model, effort, approval, fast }: Partial<RuntimeTarget> = objectOrEmpty(
      objectOrEmpty(objectOrEmpty(JSON.parse(payload)).data).runtime,
    );
    return {
      ...appEnvironment(process.env, { baseUrl: null, protocolVersion: null }, { token: this.token, keep }),
      VERDICT_AGENT: agent,
      VERDICT_DELIVERY_ID: deliveryId,
      VERDICT_RUNTIME: runtime,
      VERDICT_MODEL: model,
      VERDICT_EFFORT: effort,
      VERDICT_APPROVAL: approval,
      VERDICT_FAST: fast?.toString(),
    };
  }
}
