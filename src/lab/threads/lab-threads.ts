import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Piscina } from 'piscina';
import { ApiError } from '../../platform/errors/api-error.js';
import { buffersIn } from './packed.js';
import type { LabTask, LabTaskEnd, LabTasks } from './tasks.js';

// Node 20 cannot run TypeScript in a worker. This path reaches the build from both `src` and `dist`.
const TASKS_FILE: URL = new URL('../../../dist/lab/threads/tasks.js', import.meta.url);
/** So that one large file keeps nobody else waiting. */
const THREADS: number = 2;
/** A thread that ends gives its memory back. */
const IDLE_MS: number = 30_000;

/** Reads files and works out statistics, which take seconds for a large dataset, away from the server's own thread. */
@Injectable()
export class LabThreads implements OnApplicationShutdown {
  private readonly pool: Piscina<LabTask, LabTaskEnd> = new Piscina({
    filename: TASKS_FILE.href,
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: IDLE_MS,
    // Some of the parent's flags, such as `--input-type`, would stop a worker from starting.
    execArgv: [],
    recordTiming: false,
  });

  /** The bytes in `input` are handed over, and cannot be read afterwards. */
  async run<Name extends keyof LabTasks>(
    name: Name,
    input: Parameters<LabTasks[Name]>[0],
  ): Promise<ReturnType<LabTasks[Name]>> {
    const end: LabTaskEnd = await this.pool.run({ name, input }, { transferList: buffersIn(input) });
    if ('output' in end) return end.output as ReturnType<LabTasks[Name]>;
    const { status, code, message, details } = end.refusal;
    throw new ApiError(status, code, message, { details });
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}
