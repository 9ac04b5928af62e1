import { Redis } from 'ioredis';
import { answerEverything } from '../support/mock-provider.js';
import { eventually } from '../support/traffic.js';
import { CHOICE, YES_NO } from '../support/verdict.js';
import { edit, statusOf } from '../traffic/fixtures.js';
import type { Cluster } from './cluster.js';

/** Ways to answer badly. Each that says anything quotes the request's key, as a provider's error may. */
const GARBAGE = [
  (key, response) => response.socket.end(`\u0000\u00ff this is not HTTP ${key}\r\n\r\n`),
  (key, response) => response.writeHead(401, { 'x-key': key }).end(JSON.stringify({ error: `${key} is not valid` })),
  (key, response) => response.writeHead(500).end(`<html>${key}`),
];
/** To an agent these would be acceptance. */
const GARBAGE_WITH_200 = [
  (key, response) => response.writeHead(200, { 'content-type': 'application/json' }).end(`{"answers": {"${key}`),
  (key, response) => response.end(JSON.stringify({ model: key, answers: { risk: { type: 'noul', noul: key } } })),
];

function inTurn(ways) {
  let turn = 0;
  return ({ headers }, response) => void ways[turn++ % ways.length](headers.authorization ?? 'no key', response);
}

const hang = () => undefined;
const reset = (_call, response) => void response.socket.resetAndDestroy();

/** Each has a `begin` and an `end`. Those marked `isLongOnly` are left out of the short form. */
export function faultsOf(cluster: Cluster, { provider, agent, team, decision, gate }) {
  const { mysql, valkey } = cluster;
  const misbehaving = (name, ofProvider, ofAgent) => ({
    name: `the provider and the agent ${name}`,
    begin: () => [provider.handle(ofProvider), agent.handle(ofAgent)],
    end: () => [provider.handle(answerEverything), agent.handle(() => ({}))],
  });
  const down = (service, signal) => ({ begin: () => service.stop(signal), end: () => service.start() });
  const frozen = (service) => ({ begin: () => service.freeze(), end: () => service.thaw() });
  const wipe = async () => {
    const client = new Redis(valkey.url);
    await client.flushall().finally(() => client.disconnect());
  };
  let killed;

  return [
    {
      name: "the daemon's replica is killed",
      isKill: true,
      begin: () => (killed = cluster.holder).stop('SIGKILL'),
      end: () => killed.start(),
    },
    misbehaving('hang', hang, hang),
    {
      name: 'both bindings need review',
      begin: () => edit(team.owner, decision, { question: CHOICE }),
      async end() {
        await eventually(async () => expect((await statusOf(team, gate)).heldEvents).toBeGreaterThan(0));
        await edit(team.owner, decision, { question: YES_NO });
      },
    },
    { name: 'MySQL is killed', takes: 'mysql', ...down(mysql, 'SIGKILL') },
    { name: 'MySQL is restarted', takes: 'mysql', isLongOnly: true, ...down(mysql, 'SIGTERM') },
    { name: 'MySQL is frozen', takes: 'mysql', ...frozen(mysql) },
    { name: 'Valkey is wiped', takes: 'valkey', begin: wipe, end: () => {} },
    { name: 'Valkey is killed', takes: 'valkey', ...down(valkey, 'SIGKILL') },
    { name: 'Valkey is frozen', takes: 'valkey', isLongOnly: true, ...frozen(valkey) },
    misbehaving('reset', reset, reset),
    misbehaving('return garbage', inTurn([...GARBAGE, ...GARBAGE_WITH_200]), inTurn(GARBAGE)),
  ];
}
