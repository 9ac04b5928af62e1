// What a second worker adds, and what an idle one costs. Both need --mysql and --redis.
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createConnection } from 'mysql2/promise';
import { interleaved } from '../rig/load.mjs';
import { ROOT, startServer, withServers } from '../rig/processes.mjs';
import { addGatedTeam, deliveredTo } from '../rig/traffic.mjs';
import { startProvider, startVerdict } from '../rig/verdict.mjs';

const TEAMS = 16;
const EVENTS_OF_A_TEAM = 125;
const IDLE_SECONDS = 60;
const NEEDS_SERVERS = { skipped: 'It needs --mysql and --redis' };

export async function workers(keep, { mysql, redis }) {
  if (!mysql || !redis) return NEEDS_SERVERS;
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict({ mysql, env: { REDIS_URL: redis, VERDICT_ROLE: 'api' } }));
  const gates = [];
  while (gates.length < TEAMS)
    gates.push(await addGatedTeam(verdict, provider, `team-${gates.length}`, `${provider.url}/delay/1000/v1`));

  /** Events a second, over the middle of a backlog that was stored before the workers started. */
  async function drain(count) {
    const [before, amount] = [await deliveredTo(provider), TEAMS * EVENTS_OF_A_TEAM * count];
    for (const { post } of gates) await post({ amount: amount / TEAMS, connections: 16 });
    async function reached(share) {
      while ((await deliveredTo(provider)) < before + amount * share) await setTimeout(20);
      return performance.now();
    }
    return withServers(async (keepWorker) => {
      const worker = { args: ['serve'], env: { ...verdict.settings, VERDICT_ROLE: 'worker' } };
      const start = () => keepWorker(startServer(join(ROOT, 'dist/clients/cli/main.js'), worker));
      await Promise.all(Array.from({ length: count }, start));
      const [from, to] = [await reached(0.3), await reached(0.9)];
      await reached(1);
      return (amount * 0.6 * 1000) / (to - from);
    });
  }

  const medianOf = await interleaved({ one: 1, two: 2 }, 3, drain);
  for (const { requireJudged } of gates) await requireJudged();
  return {
    oneWorkerPerSecond: medianOf(({ one }) => one),
    twoWorkersPerSecond: medianOf(({ two }) => two),
    twoVsOne: medianOf(({ one, two }) => two / one),
  };
}

/** MySQL counts the statements, so nothing else may be using it. */
export async function idle(keep, { mysql, redis }) {
  if (!mysql || !redis) return NEEDS_SERVERS;
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict({ mysql, env: { REDIS_URL: redis } }));
  const { route } = await addGatedTeam(verdict, provider, 'team', provider.url);
  await route({ amount: 20, connections: 1 });
  await setTimeout(5000);

  const connection = await createConnection(mysql);
  async function statements() {
    const [rows] = await connection.query(
      "SHOW GLOBAL STATUS WHERE Variable_name IN ('Questions', 'Com_admin_commands')",
    );
    return rows.reduce((sum, { Value }) => sum + Number(Value), 0);
  }
  const before = await statements();
  await setTimeout(IDLE_SECONDS * 1000);
  const count = (await statements()) - before - 1;
  await connection.end();
  return { statementsPerSecond: Number((count / IDLE_SECONDS).toPrecision(3)) };
}
