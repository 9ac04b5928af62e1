import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gateSpec } from '../traffic/fixtures.js';
import { Client, succeeded } from '../support/client.js';
import { MockProvider } from '../support/mock-provider.js';
import { HOOK_SECRET } from '../support/traffic.js';
import { TestVerdict } from '../support/verdict.js';
import { workbench } from '../support/workbench.js';
import type { Cluster } from './cluster.js';

/** A team on a priced model, whose channel `help` goes to a webhook agent, and `builds` to a daemon's command. */
export async function setScene(cluster: Cluster) {
  const [{ url }] = cluster.replicas;
  const [provider, agent] = [await MockProvider.start(), await MockProvider.start()];
  agent.handle(() => ({}));
  const verdict = Object.assign(new TestVerdict(), { url, provider, anonymous: new Client(url) });
  verdict.admin = await verdict.logIn('admin');
  const [customer, visitor] = [await verdict.user(), await verdict.user()];
  const team = await workbench(verdict);
  const priced = await verdict.publishModel({ spec: { price: { input: 0.042, output: 0.5 } } });
  for (const owner of [{ user: customer.name }, { team: team.namespace }]) {
    await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { ...owner, amount: 100 }));
  }

  const connector = await team.create('Connector', 'chat', { platform: 'generic', secret: HOOK_SECRET });
  const decision = await team.decision('needs-reply', { model: priced.id });
  await team.create('Agent', 'desk', { webhook: { url: agent.url } });
  const gate = await team.create('Binding', 'help', gateSpec('desk'));
  const box = await team.create('Daemon', 'box', {});
  await team.create('Agent', 'builder', { daemon: 'box' });
  await team.create('Binding', 'builds', gateSpec('builder', { channels: ['builds'] }));
  const runs = join(cluster.folder, 'runs.jsonl');
  writeFileSync(runs, '');
  await cluster.startDaemon(box.status.secrets.token, ['sh', '-c', 'printf "%s\\n" "$(cat)" >> runs.jsonl']);

  /** The `data` of every attempt that reached either agent, in the order in which each got them. */
  const attempts = () =>
    [...agent.calls.map(({ text }) => text), ...readFileSync(runs, 'utf8').split('\n').slice(0, -1)]
      .filter(Boolean)
      .map((text) => JSON.parse(text).data);
  const hookPath = new URL(connector.status.webhookUrl).pathname;
  return { provider, agent, attempts, admin: verdict.admin, customer, visitor, team, priced, decision, gate, hookPath };
}
