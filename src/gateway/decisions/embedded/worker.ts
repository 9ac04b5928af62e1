// The worker's entry point. The encoder blocks its thread and adds process-wide error listeners, so it stays in here.
import { parentPort } from 'node:worker_threads';
import { createCheckpoint, JobCancelled } from './checkpoint.js';
import { Classifier } from './classifier.js';
import type { Findings, JobMessage, ResultMessage } from './job.js';
import { loadSentenceEncoder } from './sentence-encoder.js';

const classifier: Classifier = new Classifier(await loadSentenceEncoder());

async function serve({ id, job, cancelled }: JobMessage): Promise<void> {
  try {
    const isCancelled = (): boolean => Atomics.load(cancelled, 0) === 1;
    const findings: Findings = await classifier.answer(job, createCheckpoint(isCancelled));
    parentPort?.postMessage({ id, findings } satisfies ResultMessage);
  } catch (error: unknown) {
    // Any other failure ends the worker, whose WebAssembly memory can no longer be trusted. The next call starts one.
    if (!(error instanceof JobCancelled)) throw error;
  }
}

parentPort?.on('message', (message: JobMessage) => void serve(message));
