import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { load } from './load.mjs';
import { QUESTION, STATE } from './verdict.mjs';

const CHANNELS = Array.from({ length: 20 }, (_, index) => `channel-${index}`);
const BILLING = { when: { thresholds: { billing: 0.5 } } };

/** How many deliveries the stand-in agent has had. */
export const deliveredTo = async (provider) => (await fetch(`${provider.url}/deliveries`)).json();

const creator = (verdict, team) => (plural, kind, name, spec) => {
  const apiVersion = kind === 'Model' ? 'agent.wecode.io/v1' : 'verdict/v1';
  return verdict.post(`/api/v1/namespaces/${team}/${plural}`, { apiVersion, kind, metadata: { name }, spec });
};

/** A new team with a model of its own at `baseUrl`, and a gate on it. */
export async function addGatedTeam(verdict, provider, team, baseUrl, options = {}) {
  await verdict.post('/api/groups', { name: team });
  const env = { model: 'systemone', model_id: 'bench', base_url: baseUrl, api_key: 'sk-bench' };
  const spec = { modelType: 'decision', protocol: 'systemone', isWeworkAvailable: true, modelConfig: { env } };
  await creator(verdict, team)('models', 'Model', team, spec);
  return addGate(verdict, provider, { team, name: 'gate', model: { name: team, type: 'group' }, ...options });
}

/** A connector, a webhook agent, and between them a gate that asks a chain of `steps` decisions. */
export async function addGate(verdict, provider, options) {
  const { team = 'bench', name, model, steps = 1, history, channels = CHANNELS, text = () => STATE } = options;
  const { agentPath = '/agent', question = QUESTION } = options;
  const create = creator(verdict, team);
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const { status } = await create('connectors', 'Connector', name, { platform: 'generic', secret });
  await create('agents', 'Agent', name, { webhook: { url: provider.url + agentPath } });
  const ids = Array.from({ length: steps }, (_, index) => `${name}-${index}`);
  for (const id of ids) await create('decisions', 'Decision', id, { model, question });
  const [root, ...later] = ids.map((id, index) => ({ decision: id, rules: { ...BILLING, onMatch: ids[index + 1] } }));
  await create('bindings', 'Binding', name, {
    use: 'channel',
    connector: name,
    channels,
    agent: name,
    history,
    ...root,
    steps: Object.fromEntries(later.map((step) => [step.decision, step])),
  });

  const signer = new Webhook(secret);
  let sent = 0;
  function nextMessage() {
    const [id, now] = [randomUUID(), new Date()];
    const channel = channels[sent++ % channels.length];
    const body = JSON.stringify({ id, channel, sender: { id: 'customer' }, text: text() });
    const timestamp = String(Math.floor(now / 1000));
    return {
      body,
      headers: { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signer.sign(id, now, body) },
    };
  }

  const post = ({ amount, connections }) =>
    load({ server: verdict, path: new URL(status.webhookUrl).pathname, vary: nextMessage }, { connections, amount });

  /** A message that went ahead with no answer is cheap, and would flatter. */
  async function requireJudged() {
    const { items } = await verdict.get(`/api/v1/namespaces/${team}/evaluations?outcome=fallback`);
    if (items.length > 0) throw new Error(`A message was delivered without an answer: ${items[0].steps[0].message}`);
  }

  /** Posts messages, and gives the time from the first post to the last delivery. */
  async function route(burst) {
    const wanted = (await deliveredTo(provider)) + burst.amount;
    const startedAt = performance.now();
    await post(burst);
    while ((await deliveredTo(provider)) < wanted) await setTimeout(2);
    const ms = performance.now() - startedAt;
    await requireJudged();
    return ms;
  }
  return { post, route, requireJudged };
}
