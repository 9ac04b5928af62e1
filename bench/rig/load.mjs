import autocannon from 'autocannon';

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => quantile(values, 0.5);

const varied = (request, { body, headers }) => ({ ...request, body, headers: { ...request.headers, ...headers } });

/**
 * Sends a target's request over and over. `callers` gives each connection its own headers and body, and
 * `vary` changes the request each time. Any failure ends the benchmark: an error is cheap, and would flatter.
 */
export async function load(
  { server, path, method = 'POST', headers, body, callers, vary },
  { connections, seconds, amount },
) {
  const latencies = [];
  const before = await server.usage();
  const startedAt = performance.now();
  let endedAt;
  let opened = 0;
  const run = autocannon({
    url: server.url + path,
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body,
    ...(vary && { requests: [{ setupRequest: (request) => varied(request, vary()) }] }),
    setupClient(client) {
      const caller = callers?.[opened++ % callers.length];
      if (caller) client.setHeadersAndBody({ 'content-type': 'application/json', ...caller.headers }, caller.body);
    },
    connections,
    timeout: 60,
    sampleInt: amount ? 5 : 100,
    ...(amount ? { amount } : { duration: seconds }),
  });
  run.on('response', (_client, _status, _bytes, ms) => {
    latencies.push(ms);
    endedAt = performance.now();
  });
  const { errors, non2xx, statusCodeStats } = await run;
  if (errors + non2xx > 0) throw new Error(`${path}: ${errors} errors, statuses ${JSON.stringify(statusCodeStats)}`);
  const after = await server.usage();
  return {
    calls: latencies.length,
    perSecond: (latencies.length * 1000) / (endedAt - startedAt),
    cpuMicros: (after.cpuMicros - before.cpuMicros) / latencies.length,
    medianMs: median(latencies),
    p99Ms: quantile(latencies, 0.99),
  };
}

/** Measures each target once a round, in a rotating order, so that the machine's moods touch all alike. */
export async function interleaved(targets, rounds, measure) {
  const names = Object.keys(targets);
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const result = {};
    for (const turn of names.keys()) {
      const name = names[(turn + round) % names.length];
      result[name] = await measure(targets[name]);
    }
    results.push(result);
  }
  /** The median over the rounds of a figure that `pick` takes from one round. */
  return (pick) => Number(median(results.map(pick)).toPrecision(3));
}
