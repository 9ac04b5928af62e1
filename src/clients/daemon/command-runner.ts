import { setMaxListeners } from 'node:events';
import { Semaphore } from 'async-mutex';
import { objectOrEmpty } from '../../platform/json/json-text.js';
import type { Calls, CommandEnd } from '../../workbench/agents/daemons/protocol.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import { appEnvironment } from '../executor/app-environment.js';
import { ANY_AGENT, type CommandConfig, type DaemonConfig } from './daemon-config.js';
import { runCommand } from './run-command.js';

type Delivery = Calls['deliver']['request'];
export type Log = (message: string) => void;

/** Hands deliveries to the commands of this machine. The server chooses the agent and the input, and nothing else. */
export class CommandRunner {
  private readonly places: Map<CommandConfig, Semaphore>;
  /** Runs whose end the server has not heard of. One that it sends again after a lost connection is not run twice. */
  private readonly unreported: Map<string, Promise<CommandEnd>> = new Map();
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

  deliver(delivery: Delivery): Promise<CommandEnd> {
    const run: Promise<CommandEnd> = this.unreported.get(delivery.deliveryId) ?? this.run(delivery);
    this.unreported.set(delivery.deliveryId, run);
    return run;
  }

  reported(deliveryId: string): void {
    this.unreported.delete(deliveryId);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.unreported.values());
  }

  private async run(delivery: Delivery): Promise<CommandEnd> {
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
    { deliveryId, agent, payload }: Delivery,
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
