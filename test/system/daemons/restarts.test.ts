import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RepliesService } from '../../../src/traffic/reply/replies.service.js';
import { succeeded } from '../../support/client.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { daemonTeam, recorder } from './support.js';

const verdict = useVerdict();
const receiver = useReceiver();

it('does not run a command twice because the server restarted under it', async () => {
  const team = await daemonTeam(verdict, receiver);
  const script = "setInterval(() => fs.existsSync('go') && (console.log('Done'), process.exit()), 20)";
  await team.start(['--reply', '--', ...recorder(script)]);
  await team.send('long work');
  await eventually(() => expect(team.runs()).toHaveLength(1));

  await verdict.restart();
  writeFileSync(join(team.cwd, 'go'), '');
  await team.settled();
  expect([team.runs().length, team.platform.received[0].text]).toEqual([1, 'Done']);
});

it('does not run a command again because its success was not stored, but does for a redelivery', async () => {
  const team = await daemonTeam(verdict, receiver);
  await team.start(['--reply', '--', ...recorder("console.log('Done')")]);
  const storing = vi.spyOn(verdict.app.get(RepliesService), 'add').mockRejectedValueOnce(new Error('The server died'));
  await team.say('work');
  expect([storing.mock.calls.length, team.runs().length, team.platform.calls.length]).toEqual([2, 1, 1]);

  const [{ id }] = await team.list('deliveries');
  await succeeded(team.owner.post(`${team.base}/deliveries/${id}/redeliver`));
  await team.settled();
  expect(team.runs()).toHaveLength(2);
});

it('holds chat while the daemon is offline, and runs it in order when the daemon comes', async () => {
  const team = await daemonTeam(verdict, receiver);
  for (const text of ['One', 'Two', 'Three']) await succeeded(team.send(text, { threadId: 'root' }));
  await eventually(async () =>
    expect(await team.statusOf(team.gate)).toMatchObject({ state: 'daemon_offline', heldEvents: 3 }),
  );

  await team.start(['--', ...recorder()]);
  await eventually(() => expect(team.runs().map(({ text }) => text)).toEqual(['One', 'Two', 'Three']));
});
