import { resolve } from 'node:path';
import { InvalidInput, within } from '../../platform/errors/invalid-input.js';
import { Flag, FreeForm, Text, TextList, Whole } from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { MOST_EVALUATIONS, USUAL_EVALUATIONS } from '../../workbench/agents/daemons/protocol.js';

/** Stands for every agent that has no command of its own. */
export const ANY_AGENT: string = '*';

export class CommandConfig {
  /** The program and its arguments. No shell reads them. */
  @TextList({ max: 100_000, maxItems: 1000 }) command!: string[];
  @Text({ max: 4096, optional: true }) cwd: string = '.';
  @Whole({ min: 1, max: 86_400, optional: true }) timeoutSeconds: number = 600;
  /** The server sends an agent no more than 16 deliveries at once. */
  @Whole({ min: 1, max: 16, optional: true }) concurrency: number = 1;
  /** Whether what it prints is posted as its reply. */
  @Flag({ optional: true }) reply: boolean = false;
  /** Variables to pass on although they look like secrets. */
  @TextList({ max: 200, maxItems: 100, optional: true }) keepEnv: string[] = [];
  /** The models that it can run. A runtime rule that chooses another gives the fallback. */
  @TextList({ max: 255, maxItems: 100, optional: true }) models?: string[];
}

class ConfigFile {
  @FreeForm({ optional: true }) agents: object = {};
  @Whole({ min: 1, max: MOST_EVALUATIONS, optional: true }) maxEvaluations: number = USUAL_EVALUATIONS;
}

export interface DaemonConfig {
  readonly commands: ReadonlyMap<string, CommandConfig>;
  readonly maxEvaluations: number;
}

/** Folders are taken from `base`. */
export function parseDaemonConfig(json: unknown, base: string): DaemonConfig {
  const { agents, maxEvaluations } = parseDto(ConfigFile, json);
  const commands: [string, CommandConfig][] = Object.entries(agents).map(([agent, given]) =>
    within(['agents', agent], () => {
      const config: CommandConfig = parseDto(CommandConfig, given);
      if (config.command.length === 0) throw InvalidInput.at(['command'], 'must name a program');
      return [agent, Object.assign(config, { cwd: resolve(base, config.cwd) })];
    }),
  );
  return { commands: new Map(commands), maxEvaluations };
}
