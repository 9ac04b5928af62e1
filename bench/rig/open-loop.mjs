import { setTimeout } from 'node:timers/promises';
import { Pool } from 'undici';
import { median, quantile } from './load.mjs';

/** The gaps of independent callers, in ms. They are the same in every run, and their mean is `1000 / perSecond`. */
function gapsOf(count, perSecond) {
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  return Array.from(
    { length: count },
    (_gap, index) => (-Math.log(((index + 1) * goldenRatio) % 1) * 1000) / perSecond,
  );
}

/** Sends a target's request on a schedule, whether or not earlier ones have been answered. Any failure ends it. */
export async function openLoop({ server, path, headers, body, callers = [{ headers, body }] }, { perSecond, seconds }) {
  const pool = new Pool(server.url);
  async function timed(caller) {
    const sentAt = performance.now();
    const reply = await pool.request({
      method: 'POST',
      path,
      headers: { 'content-type': 'application/json', ...caller.headers },
      body: caller.body,
    });
    const text = await reply.body.text();
    if (reply.statusCode !== 200) throw new Error(`${path}: ${reply.statusCode} ${text}`);
    return performance.now() - sentAt;
  }

  const calls = [];
  let dueAt = performance.now();
  for (const gap of gapsOf(perSecond * seconds, perSecond)) {
    dueAt += gap;
    if (dueAt > performance.now()) await setTimeout(dueAt - performance.now());
    calls.push(timed(callers[calls.length % callers.length]).catch((error) => error));
  }
  const latencies = await Promise.all(calls);
  await pool.close();
  const failure = latencies.find((each) => each instanceof Error);
  if (failure) throw failure;
  return { medianMs: median(latencies), p99Ms: quantile(latencies, 0.99) };
}
