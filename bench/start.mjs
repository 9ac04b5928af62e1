// How long `verdict --help` takes, against a Node that starts and does nothing.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const { values: options } = parseArgs({
  options: { json: { type: 'boolean' }, rounds: { type: 'string', default: '21' } },
});
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function millisecondsOf(args) {
  const start = performance.now();
  // An empty environment: NODE_OPTIONS or extra certificates would slow both runs, and flatter the ratio.
  execFileSync(process.execPath, args, { env: {} });
  return performance.now() - start;
}

const rounds = Array.from({ length: Number(options.rounds) }, () => ({
  node: millisecondsOf(['-e', '0']),
  help: millisecondsOf([join(import.meta.dirname, '../dist/clients/cli/main.js'), '--help']),
}));
const [nodeMs, helpMs] = ['node', 'help'].map((name) => median(rounds.map((round) => round[name])));
const ratio = helpMs / nodeMs;

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}. Medians of ${options.rounds} rounds.`);
console.log(`node -e 0: ${nodeMs.toFixed(0)} ms. verdict --help: ${helpMs.toFixed(0)} ms, ${ratio.toFixed(1)} times.`);
if (options.json) console.log(JSON.stringify({ nodeMs, helpMs, ratio }));
