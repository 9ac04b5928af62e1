import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { load } from './load.mjs';
import { QUESTION, STATE } from './verdict.mjs';

const CHANNELS = Array.from({ length: 20 }, (_, index) => `channel-${index}`);
const BILLING = { when: { thresholds: { billing: 0.5 } } };

/** A connector, a webhook agent, and between them a gate that asks a chain of `steps` decisions. */
export async function addGate(verdict, provider, { name, model, steps = 1, history }) {
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const { status } = await verdict.create('connectors', 'Connector', name, { platform: 'generic', secret });
  await verdict.create('agents', 'Agent', name, { webhook: { url: `${provider.url}/agent` } });
  const ids = Array.from({ length: steps }, (_, index) => `${name}-${index}`);
  for (const id of ids) await verdict.create('decisions', 'Decision', id, { model, question: QUESTION });
  const [root, ...later] = ids.map((id, index) => ({ decision: id, rules: { ...BILLING, onMatch: ids[index + 1] } }));
  await verdict.create('bindings', 'Binding', name, {
    use: 'channel',
    connector: name,
    channels: CHANNELS,
    agent: name,
    history,
    ...root,
    steps: Object.fromEntries(later.map((step) => [step.decision, step])),
  });

  const signer = new Webhook(secret);
  let sent = 0;
  function nextMessage() {
    const [id, now] = [randomUUID(), new Date()];
    const channel = CHANNELS[sent++ % CHANNELS.length];
    const body = JSON.stringify({ id, channel, sender: { id: 'customer' }, text: STATE });
    const timestamp = String(Math.floor(now / 1000));
    return {
      body,
      headers: { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signer.sign(id, now, body) },
    };
  }
  const delivered = async () => (await fetch(`${provider.url}/deliveries`)).json();

  /** Posts messages, and gives the time from the first post to the last delivery. */
  return async function route({ amount, connections }) {
    const wanted = (await delivered()) + amount;
    const startedAt = performance.now();
    await load(
      { server: verdict, path: new URL(status.webhookUrl).pathname, vary: nextMessage },
      { connections, amount },
    );
    while ((await delivered()) < wanted) await setTimeout(5);
    const ms = performance.now() - startedAt;
    const { items } = await verdict.get('/api/v1/namespaces/bench/evaluations?outcome=fallback');
    if (items.length > 0) throw new Error(`A message was delivered without an answer: ${items[0].steps[0].message}`);
    return ms;
  };
}
