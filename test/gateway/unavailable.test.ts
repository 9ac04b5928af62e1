import { trafficTeam, useReceiver } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict({ env: { VERDICT_EVALUATION_TIMEOUT_MS: '500' } });
const receiver = useReceiver();

it.each([
  ['leaves its question out', 'invalid_response', () => ({ answers: { other: { type: 'noul', noul: 0 } } })],
  ['stays silent', 'timeout', () => {}],
])('a binding falls back, and never reads "no", when the provider %s', async (_name, reason, handler) => {
  const team = await trafficTeam(verdict, receiver);
  await team.agent('desk');
  await team.decision('spam');
  await team.create('Binding', 'gate', {
    use: 'channel',
    connector: 'chat',
    channels: ['help'],
    agent: 'desk',
    decision: 'spam',
    rules: { when: { values: [false] } },
  });
  verdict.provider.handle(handler);

  expect(await team.say('The lift is stuck')).toMatchObject({ outcome: 'fallback', steps: [{ reason }] });
  expect(verdict.provider.calls).toHaveLength(1);
  await verdict.provider.lastCall.closed;
});
