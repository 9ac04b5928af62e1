import { Meter } from '../../../src/gateway/billing/meter.js';
import { CredentialsService } from '../../../src/gateway/credentials/credentials.service.js';
import { DecisionsModule } from '../../../src/gateway/decisions/decisions.module.js';
import { EmbeddedModel } from '../../../src/gateway/decisions/embedded/embedded-model.js';
import { ExecutionService } from '../../../src/gateway/decisions/execution.service.js';
import { EMBEDDED_ENDPOINT } from '../../../src/gateway/catalog/model.entity.js';
import { OutboundClient } from '../../../src/platform/outbound/outbound-client.js';
import { OutboundError } from '../../../src/platform/outbound/outbound-error.js';
import { YES_NO } from '../../support/verdict.js';
import { requestOf } from '../embedded/fixtures.js';
import { modelRow, moduleWith, USER } from './testing-module.js';

const YES = { type: 'noul', noul: 0.9 };

/** Executes one question, and tells what was sent, how it ended and what the meter heard. */
async function execute(model, reply) {
  const [sent, settled] = [[], []];
  const send = async (request) => (sent.push(request), reply(request));
  const module = await moduleWith(DecisionsModule, [
    [OutboundClient, { send }],
    [CredentialsService, { headersFor: async () => ({ authorization: 'Bearer sk-1' }) }],
    [Meter, { open: async () => async (end) => void settled.push(end) }],
    [EmbeddedModel, { answer: async () => ({ model: 'small', answers: new Map([['q', YES]]) }) }],
  ]);
  const order = { caller: USER, model, request: requestOf('Stuck', { q: YES_NO }), requestId: 'decision_1' };
  const ended = await module
    .get(ExecutionService)
    .execute(order)
    .catch((error) => error);
  return { sent, settled, ended };
}

const replying =
  (body, status = 200) =>
  ({ onSent }) => {
    onSent();
    return { status, headers: {}, body: Buffer.from(JSON.stringify(body)) };
  };

it.each([
  ['systemone', { state: 'Stuck', questions: { q: YES_NO } }, { q: YES }],
  [
    'openai',
    { input: 'Stuck', questions: [{ ...YES_NO, name: 'q', type: 'predicate' }] },
    [{ name: 'q', type: 'predicate', probability: 0.9 }],
  ],
])('asks in the protocol %s, and meters the usage', async (protocol, body, answers) => {
  const { sent, settled, ended } = await execute(
    modelRow({ spec: { protocol } }),
    replying({ answers, usage: { input_tokens: 5 } }),
  );
  expect(sent).toMatchObject([{ headers: { authorization: 'Bearer sk-1', 'x-request-id': 'decision_1' } }]);
  expect(JSON.parse(sent[0].body)).toEqual({ model: 'jev-latest', ...body });
  expect(ended.answers.get('q')).toEqual(YES);
  expect(settled).toMatchObject([{ isPayable: true, failed: false, usage: { input_tokens: 5 } }]);
});

it('sends nothing for the embedded model', async () => {
  const { sent, ended } = await execute(modelRow({ endpoint: EMBEDDED_ENDPOINT }), replying({}));
  expect([sent, ended.answeredBy, ended.answers.get('q')]).toEqual([[], 'small', YES]);
});

it.each([
  ['invalidReply', true, replying({ answers: { q: { type: 'noul', noul: 2 } } })],
  ['keyRejected', false, replying({}, 401)],
  ['outage', false, () => Promise.reject(new OutboundError('unreachable', 'No connection'))],
])('fails once with %s, for which payment is %s', async (failure, isPayable, reply) => {
  const { sent, settled, ended } = await execute(modelRow(), reply);
  expect([sent.length, ended.failure, settled]).toMatchObject([1, failure, [{ isPayable, failed: true }]]);
});
