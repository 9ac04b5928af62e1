import { once } from 'node:events';
import { createServer } from 'node:http';
import { Database } from '../../../src/platform/database/database.js';
import { runCli } from '../../support/processes.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { CHOICE, useVerdict, YES_NO } from '../../support/verdict.js';
import { edit, gatedTeam, readTheMessage } from '../../traffic/fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));

async function teamWithCli() {
  const team = await gatedTeam(verdict, receiver);
  const cli = (...args) => runCli([...args.map(String), '-n', team.namespace], { as: team.owner });
  return { ...team, cli, items: async (...args) => JSON.parse((await cli(...args, '--json')).stdout).items };
}

it('counts, lists, releases and dismisses held messages, and exits with 1 for an id that it did nothing with', async () => {
  const team = await teamWithCli();
  await edit(team.owner, team.needsReply, { question: CHOICE });
  for (const text of ['One', `Two\n${'长'.repeat(200)}`, 'Three', 'Four']) await team.say(text);

  const [got, listed, held] = await Promise.all([
    team.cli('get', 'bindings'),
    team.cli('held', 'list', '--binding', 'gate', '--limit', 3),
    team.items('held', 'list'),
  ]);
  expect(got.stdout).toContain('heldEvents: 4');
  expect(got.stderr).toBe(
    `Binding gate holds 4 messages, 0 of them for a person. See verdict held list -n ${team.namespace}\n`,
  );
  expect(listed.stdout.split('\n').map((line) => line.split(/ {2,}/).slice(2))).toEqual([
    ['BINDING', 'WAITS FOR', 'REASON', 'MESSAGE'],
    ...['Four', 'Three', `Two ${'长'.repeat(75)}…`].map((text) => ['gate', 'repair', 'needs_review', text]),
    [],
  ]);
  expect(listed.stderr).toBe('These are the newest 3. Raise --limit to see more.\n');

  expect(
    await Promise.all([
      team.cli('held', 'list', '--binding', 'gaet'),
      team.cli('held', 'dismiss', '--binding', 'gaet'),
      team.cli('dead', 'resend', '--agent', 'deks'),
      team.cli('delete', 'binding', 'gate', '--dry-run'),
    ]),
  ).toMatchObject([
    { code: 1, stdout: '', stderr: 'There is no Binding named gaet\n' },
    { code: 1, stdout: '', stderr: 'There is no Binding named gaet\n' },
    { code: 1, stdout: '', stderr: 'There is no Agent named deks\n' },
    { code: 0, stderr: expect.stringContaining('holds for a repair: 4. Without it they go, unjudged') },
  ]);

  const [four, three, , one] = held.map(({ id }) => id);
  expect(await team.cli('held', 'release', one)).toMatchObject({ code: 1, stderr: expect.stringContaining('--to') });
  expect(await team.cli('held', 'release', three, one, '--to', 'desk')).toEqual({
    code: 0,
    stdout: 'Released 2 messages to desk.\n',
    stderr: '',
  });
  expect(await team.cli('held', 'dismiss', four, one)).toEqual({
    code: 1,
    stdout: 'Dismissed 1 message.\n',
    stderr: `Not held: ${one}\n`,
  });
  expect((await team.cli('held', 'dismiss', '--all')).stdout).toBe('Dismissed 1 message.\n');
  await team.settled();
  expect([team.desk.texts.toSorted(), await team.list('events?status=held')]).toEqual([['One', 'Three'], []]);
});

it('has a message that waits for a person judged again', async () => {
  const team = await teamWithCli();
  await edit(team.owner, team.needsReply, { question: CHOICE });
  await team.say('Old');
  await verdict.app.get(Database).write((transaction) => transaction.query("UPDATE holds SET state = 'for_person'"));
  await edit(team.owner, team.needsReply, { question: YES_NO });

  const { stdout } = await team.cli('held', 'release', '--waits-for', 'person');
  expect(stdout).toBe('Released 1 message to be judged again.\n');
  await eventually(() => expect(team.desk.texts).toEqual(['Old']));
});

it('lists, dismisses and resends dead letters', async () => {
  const team = await teamWithCli();
  team.desk.answer(410);
  for (const text of ['One', 'Two', 'Three']) await team.say(text, { threadId: 'root' });
  team.desk.answer(200);

  const [, last] = (await team.cli('dead', 'list')).stdout.split('\n').map((line) => line.split(/ {2,}/));
  expect(last.slice(2)).toEqual(['desk', '1', expect.stringContaining('410')]);
  expect(await team.cli('dead', 'dismiss', last[0], 'unknown')).toEqual({
    code: 1,
    stdout: 'Dismissed 1 dead letter.\n',
    stderr: '1 of the 2 ids named no dead letter\n',
  });
  expect((await team.cli('dead', 'resend', '--agent', 'desk')).stdout).toBe(
    'Queued 2 dead letters to be sent again.\n',
  );
  await team.settled();
  expect(team.desk.texts.slice(3)).toEqual(['One', 'Two']);
});

it('goes on for as long as the server says that there is more', async () => {
  const replies = [
    { count: 5, hasMore: true },
    { count: 2, hasMore: false },
  ];
  const server = createServer((_request, response) => response.end(JSON.stringify(replies.shift())));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const env = { VERDICT_URL: `http://127.0.0.1:${server.address().port}` };
  expect((await runCli(['dead', 'resend', '--all', '--json'], { env })).stdout).toBe('{"count":7}\n');
});

it.each([
  [['held', 'dismiss'], 'Give ids, --binding, --waits-for or --all'],
  [['dead', 'resend'], 'Give ids, --agent or --all'],
  [['held', 'release', 'gate'], "'gate' is no id of a message"],
  [['dead', 'list', '--limit', '0'], 'a whole number above 0'],
])('refuses %j', async (args, cause) => {
  expect(await runCli(args, { as: verdict.admin })).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
