// The worker's entry point. The encoder blocks its thread and adds process-wide error listeners, so it stays in here.
import { parentPort } from 'node:worker_threads';
import { Classifier } from './classifier.js';
import type { CancelMessage, NotedAnswers, RequestMessage, ResultMessage } from './messages.js';
import { Scheduler } from './scheduler.js';
import { loadSentenceEncoder } from './sentence-encoder.js';

const classifier: Classifier = new Classifier(await loadSentenceEncoder());
const scheduler: Scheduler<NotedAnswers> = new Scheduler((id, answers) =>
  parentPort?.postMessage({ id, answers } satisfies ResultMessage),
);

// A request that fails ends the worker, whose WebAssembly memory can no longer be trusted. The next call starts another.
parentPort?.on('message', (message: RequestMessage | CancelMessage) => {
  if ('cancel' in message) void scheduler.cancel(message.cancel);
  else void scheduler.add(message.id, message.requester, classifier.answer(message.request));
});
