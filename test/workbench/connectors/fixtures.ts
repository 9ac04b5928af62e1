import { createHmac, randomUUID } from 'node:crypto';
import { ResourceStore } from '../../../src/resources/resource-store.js';
import { EventLog } from '../../../src/traffic/intake/event-log.js';
import { ConnectorCalls } from '../../../src/workbench/connectors/connector-calls.js';
import { CONNECTORS } from '../../../src/workbench/connectors/connector.js';
import { succeeded } from '../../support/client.js';
import { postHook, trafficTeam } from '../../support/traffic.js';

export const SECRET = 'planted hook secret';
export const TOKEN = 'planted-platform-token';

export const hmac = (text, secret = SECRET) => createHmac('sha256', secret).update(text).digest('hex');

/** A team with a connector named `source`, whose platform's API is `team.api`, and an agent `worker` for its events. */
export async function platformTeam(verdict, receiver, spec, ...places) {
  const team = await trafficTeam(verdict, receiver);
  const api = receiver.endpoint();
  const access = spec.platform === 'linear' ? {} : { baseUrl: api.url, token: TOKEN };
  const source = await team.create('Connector', 'source', { secret: SECRET, ...access, ...spec });
  const worker = await team.agent('worker');
  await team.decision('needs-work');
  for (const [index, place] of places.entries()) {
    const when = { values: [true] };
    const rules = place.use === 'channel' ? { when } : { list: [{ when, then: { agent: 'worker' } }] };
    await team.create('Binding', `place-${index}`, { connector: 'source', decision: 'needs-work', rules, ...place });
  }

  /** The worker's reply to its last delivery. */
  const reply = (text, more = {}) =>
    succeeded(worker.client.post(`/api/v1/deliveries/${worker.received.at(-1).id}/replies`, { text, ...more }));
  /** From now on the API answers by method and path, without the query. Anything else is a 404. */
  const serve = (routes) =>
    api.handle((call, response) => {
      const answer = routes[`${call.method} ${call.path.split('?')[0]}`];
      if (answer === undefined) return void response.writeHead(404).end();
      return typeof answer === 'function' ? answer(call, response) : answer;
    });
  serve({});
  const posts = () => api.calls.filter(({ method }) => method === 'POST');
  /** What has become of a reply, once all is settled. */
  const fateOf = async (replying) => {
    const { id } = await replying;
    await team.settled();
    return succeeded(team.owner.get(`${team.base}/events/${id}`));
  };
  return { ...team, api, source, worker, reply, serve, posts, fateOf };
}

export const channel = (...channels) => ({ use: 'channel', channels, agent: 'worker', directMessages: true });

export const repository = (name) =>
  ['issues', 'pull_requests'].map((events) => ({ use: 'repository', repository: name, events }));

/** A route of `serve` that gives this status. */
export const answering =
  (status, headers = {}, body = '') =>
  (_call, response) =>
    void response.writeHead(status, headers).end(body);

export const NOT_POSTED = { status: 'failed', error: expect.stringContaining('that it answers has been deleted') };

/** Whether an event's sender may write to its repository, or why the host could not say. */
export async function accessOf({ app }, eventId, deadline = new AbortController().signal) {
  const { connectorId, content } = await app.get(EventLog).find(eventId);
  const connector = await app.get(ResourceStore).findById(CONNECTORS, connectorId);
  return content.repository.isCollaborator ?? app.get(ConnectorCalls).hasWriteAccess(connector, content, deadline);
}

export function sendGithub(connector, event, payload) {
  const body = JSON.stringify(payload);
  const headers = { 'x-github-event': event, 'x-github-delivery': randomUUID() };
  return postHook(connector, body, { ...headers, 'x-hub-signature-256': `sha256=${hmac(body)}` });
}

/** The fields of a GitHub or Gitea event that matter, for `acme/shop`. */
export function hostEvent(action, parts, { sender = 'reporter', name = 'acme/shop', id = 7 } = {}) {
  return { action, repository: { id, full_name: name, owner: { login: 'acme' } }, sender: { login: sender }, ...parts };
}

export function issue(number, more = {}) {
  const times = { created_at: '2030-01-01T10:00:00Z', updated_at: '2030-01-01T10:00:00Z' };
  return {
    number,
    title: 'Checkout fails',
    body: 'Please fix it',
    user: { login: 'reporter' },
    state: 'open',
    ...times,
    ...more,
  };
}

export const pull = (number, more = {}) =>
  issue(number, { title: 'Fix checkout', base: { sha: 'b1' }, head: { sha: 'h1', repo: null }, ...more });

export function comment(id, body, login = 'reporter') {
  const time = new Date(Date.UTC(2030, 0, 1, 11, 0, id)).toISOString();
  return { id, body, user: { login }, created_at: time, updated_at: time };
}
