import { CREDENTIAL_RESOLVER } from '../../../src/server/index.js';
import { succeeded } from '../../support/client.js';
import { answerEverything } from '../../support/mock-provider.js';
import { scratchFile } from '../../support/processes.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { manifest } from '../../support/workbench.js';
import { daemonTeam, recorder } from './support.js';

const resolver = async (template) => (template === '${vault}' ? 'sk-from-the-vault' : null);
const verdict = useVerdict({ providers: [{ provide: CREDENTIAL_RESOLVER, useValue: resolver }] });
const receiver = useReceiver();
const TRUSTING = { VERDICT_TRUSTED_HOSTS: '127.0.0.1' };

async function teamWithKey(apiKey = 'sk-team') {
  const team = await daemonTeam(verdict, receiver, { decision: { model: (await verdict.publishModel()).id } });
  const key = await team.create('ProviderKey', 'ours', { provider: verdict.provider.url, apiKey });
  const tryOn = async (daemon) => (await team.owner.post(`${team.risk.path}/try`, { daemon })).body;
  return { ...team, key, tryOn };
}

it("evaluates only where the team's key applies and it serves all of the binding's agents", async () => {
  const team = await teamWithKey();
  const daemon = await team.start(['--', 'true'], TRUSTING);
  expect(await team.say('a')).toMatchObject({ outcome: 'matched', daemon: 'box' });
  expect(verdict.provider.lastCall.headers.authorization).toBe('Bearer sk-team');
  expect(await team.tryOn('box')).toMatchObject({ status: 'answered', daemon: 'box' });
  expect(await team.tryOn(undefined)).not.toHaveProperty('daemon');

  await team.agent('other');
  const rules = { list: [{ when: { values: [true] }, then: { agent: 'worker' } }] };
  await team.create('Binding', 'bot', {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['mixed'],
    agents: ['worker', 'other'],
    decision: 'risk',
    rules,
  });
  expect(await team.say('b', { channel: 'mixed' })).not.toHaveProperty('daemon');

  verdict.provider.reply({ answers: { risk: { type: 'noul', noul: 7 } } });
  expect(await team.say('c')).toMatchObject({
    outcome: 'fallback',
    daemon: 'box',
    steps: [{ reason: 'invalid_response' }],
  });

  await succeeded(team.owner.delete(team.key.path));
  expect(await team.say('d')).not.toHaveProperty('daemon');
  expect((await team.tryOn('box')).detail).toContain(
    "daemon can run only a decision to which the team's provider key applies",
  );
  expect(JSON.stringify(daemon.output)).not.toContain('sk-');
});

it('is unavailable to a direct call while it is full, and has a stored event wait for room', async () => {
  const team = await teamWithKey();
  const config = scratchFile('daemon.yaml', "maxEvaluations: 1\nagents: { worker: { command: ['true'] } }");
  await team.start(['--config', config], TRUSTING);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  verdict.provider.handle((call) => released.then(() => answerEverything(call)));

  const holding = team.tryOn('box');
  await eventually(() => expect(verdict.provider.calls).toHaveLength(1));
  const receipt = await team.send('x');
  expect(await team.tryOn('box')).toMatchObject({ reason: 'capacity', message: "The daemon 'box' is full" });
  release();
  expect((await holding).status).toBe('answered');
  expect(await team.outcomesOf(receipt)).toMatchObject([{ outcome: 'matched', daemon: 'box' }]);
});

it('judges every message of a burst that is larger than its room, and runs no command for a no', async () => {
  const team = await teamWithKey();
  await team.start(['--', ...recorder()], TRUSTING);
  let [open, most, fill] = [0, 0, undefined];
  const filled = new Promise((resolve) => (fill = resolve));
  verdict.provider.handle(async () => {
    most = Math.max(most, ++open);
    if (open === 16) fill();
    await filled;
    open--;
    return { answers: { risk: { type: 'noul', noul: 0.01 } } };
  });

  await Promise.all(Array.from({ length: 200 }, () => succeeded(team.send('x'))));
  await team.settled(60_000);
  expect([verdict.provider.calls.length, most, team.runs()]).toEqual([200, 16, []]);
  expect(await team.list('evaluations?outcome=fallback')).toEqual([]);
});

it("calls no private address on the server's word, and is unavailable while it is away", async () => {
  const team = await teamWithKey();
  expect(await team.tryOn('box')).toMatchObject({
    status: 'unavailable',
    message: expect.stringContaining('not connected'),
  });
  expect((await team.tryOn('none')).detail).toContain('daemon must name an existing Daemon');
  await team.start(['--', 'true']);
  expect(await team.tryOn('box')).toMatchObject({
    status: 'unavailable',
    message: expect.stringContaining('its own VERDICT_TRUSTED_HOSTS'),
  });
  expect(verdict.provider.calls).toEqual([]);
});

it("never gets a key from the server's resolver", async () => {
  await verdict.restart({ VERDICT_RESOLVER_ORIGINS: verdict.provider.url });
  const team = await teamWithKey();
  await succeeded(
    team.owner.put(team.key.path, manifest('ProviderKey', 'ours', { ...team.key.spec, apiKey: '${vault}' })),
  );
  await team.start(['--', 'true'], TRUSTING);
  expect(await team.tryOn('box')).toMatchObject({ status: 'unavailable', reason: 'credentials' });
  expect(await team.tryOn(undefined)).toMatchObject({ status: 'answered' });
  expect(verdict.provider.calls.map(({ headers }) => headers.authorization)).toEqual(['Bearer sk-from-the-vault']);
});
