// Preloaded into every process under measurement, so that all of them are measured in the same way.
const { Server } = require('node:net');
const { isMainThread } = require('node:worker_threads');

if (isMainThread) {
  // The peer has no option for its address, and would listen on every interface.
  const listen = Reflect.get(Server.prototype, 'listen');
  Server.prototype.listen = function (...args) {
    this.once('listening', () => process.send({ port: this.address().port }));
    return listen.call(
      this,
      0,
      '127.0.0.1',
      args.find((arg) => typeof arg === 'function'),
    );
  };

  let watch;
  const answers = {
    usage: () => ({ cpuMicros: cpuMicros(), residentMb: process.memoryUsage.rss() / 1e6 }),
    watchEventLoop: () => ((watch = watchEventLoop()), {}),
    longestHoldMs: () => watch.stop(),
  };
  process.on('message', (question) => process.send(answers[question]()));
  process.on('disconnect', () => process.exit());
}

function cpuMicros() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** The longest that the event loop went without a turn, less any time in which other programs had the processor. */
function watchEventLoop() {
  let [longestMs, lastAt, lastCpu] = [0, performance.now(), cpuMicros()];
  const note = () => {
    const [at, cpu] = [performance.now(), cpuMicros()];
    longestMs = Math.max(longestMs, Math.min(at - lastAt, (cpu - lastCpu) / 1000));
    [lastAt, lastCpu] = [at, cpu];
  };
  const timer = setInterval(note, 1);
  return { stop: () => (clearInterval(timer), note(), longestMs) };
}
