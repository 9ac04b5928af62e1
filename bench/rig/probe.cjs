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

  process.on('message', () => {
    const { user, system } = process.cpuUsage();
    process.send({ cpuMicros: user + system, residentMb: process.memoryUsage.rss() / 1e6 });
  });
  process.on('disconnect', () => process.exit());
}
