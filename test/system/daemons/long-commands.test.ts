import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DaemonGate } from '../../../src/workbench/agents/daemons/daemon-gate.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { daemonTeam, recorder } from './support.js';

const RETRY_MS = 2000;
const verdict = useVerdict({ env: { VERDICT_DELIVERY_RETRY_MS: String(RETRY_MS) } });
const receiver = useReceiver();

it('keeps waiting for a command that has run past the retry period, however often its connection drops', async () => {
  const team = await daemonTeam(verdict, receiver);
  const script = "setInterval(() => fs.existsSync('go') && (console.log('Done'), process.exit()), 20)";
  await team.start(['--reply', '--', ...recorder(script)]);
  await team.send('long work');
  await eventually(() => expect(team.runs()).toHaveLength(1));

  for (let drops = 0; drops < 2; drops++) {
    await setTimeout(RETRY_MS + 100);
    for (const socket of verdict.app.get(DaemonGate).sockets.clients) socket.terminate();
    await eventually(async () => expect((await team.list('deliveries'))[0].attempts).toBeGreaterThan(drops));
    await team.becomes(team.box, 'ready');
  }
  writeFileSync(join(team.cwd, 'go'), '');
  await team.settled();
  expect(await team.list('deliveries')).toMatchObject([{ status: 'delivered' }]);
  expect([team.runs().length, team.platform.received[0].text]).toEqual([1, 'Done']);
});

it('waits for a daemon that is away for longer than the retry period, and runs the command when it is back', async () => {
  const team = await daemonTeam(verdict, receiver);
  const daemon = await team.start(['--', ...recorder('setInterval(() => {}, 1000)')]);
  await team.send('long work');
  await eventually(() => expect(team.runs()).toHaveLength(1));

  await daemon.stop('SIGTERM');
  await setTimeout(2 * RETRY_MS);
  expect(await team.list('deliveries')).toMatchObject([{ status: 'pending' }]);

  await team.start(['--', ...recorder()]);
  await team.settled();
  expect([team.runs().length, (await team.list('deliveries'))[0].status]).toEqual([2, 'delivered']);
});
