// A server on SQLite that tells its parent, when asked, what it has cost since it was last asked.
import { readFileSync } from 'node:fs';
import { SqliteWriter } from '../../dist/platform/database/sqlite-writer.js';
import { createServer } from '../../dist/server/create-server.js';

/** Linux's count of how long this thread has waited for a processor, which other programs cause and the server does not. */
const queuedMs = () => Number(readFileSync('/proc/thread-self/schedstat', 'latin1').split(' ')[1]) / 1e6;
const clock = process.platform === 'linux' ? () => performance.now() - queuedMs() : () => performance.now();

let [blockMs, writerMs, cpu] = [0, 0, process.cpuUsage()];

let lastTick = clock();
setInterval(() => {
  const now = clock();
  [blockMs, lastTick] = [Math.max(blockMs, now - lastTick), now];
}, 2);

const transact = Reflect.get(SqliteWriter.prototype, 'transact');
SqliteWriter.prototype.transact = function (work) {
  const start = clock();
  return transact.call(this, work).finally(() => (writerMs = Math.max(writerMs, clock() - start)));
};

const app = await createServer({ env: process.env }, { write: () => {} });
await app.listen(0, '127.0.0.1');
process.on('message', () => {
  const { user, system } = process.cpuUsage(cpu);
  process.send({ blockMs, writerMs, cpuMs: (user + system) / 1000, peakMb: process.resourceUsage().maxRSS / 1000 });
  [blockMs, writerMs, cpu] = [0, 0, process.cpuUsage()];
});
process.on('disconnect', () => void app.close().then(() => process.exit()));
process.send({ url: await app.getUrl() });
