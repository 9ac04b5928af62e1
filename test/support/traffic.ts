import { randomBytes, randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { Database } from '../../src/platform/database/database.js';
import { Client, succeeded } from './client.js';
import { MockProvider } from './mock-provider.js';
import { workbench } from './workbench.js';

export const HOOK_SECRET = `whsec_${randomBytes(32).toString('base64')}`;

/** Retries until `check` stops throwing, and returns what it returns. */
export function eventually(check, timeout = 15_000) {
  return vi.waitFor(check, { timeout, interval: 10 });
}

/** Posts to a connector's address. A string or a Buffer is sent as it is. */
export function postHook(connector, body, headers = {}) {
  return new Client(connector.status.webhookUrl).post('', body, { headers });
}

/** Standard Webhooks headers, made by the reference library. */
export function signedHeaders(body, { secret = HOOK_SECRET, at = new Date() } = {}) {
  const id = randomUUID();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, at, body),
  };
}

/** Sends a signed message to a generic connector. What is left out gets a default. */
export function sendMessage(connector, message) {
  const body = JSON.stringify({ id: randomUUID(), channel: 'help', sender: { id: 'customer' }, ...message });
  return postHook(connector, body, signedHeaders(body));
}

/** A loopback server for the enclosing file, which stands in for agents and platforms. It answers `{}` until told otherwise. */
export function useReceiver() {
  const receiver = new Receiver();
  beforeAll(() => receiver.start());
  afterAll(() => receiver.stop());
  return receiver;
}

class Receiver {
  private server: MockProvider;
  private readonly endpoints = new Map();

  async start() {
    this.server = await MockProvider.start();
    this.server.handle((call, response) => {
      const [, key, path] = /^\/([^/]*)(.*)$/.exec(call.path);
      if (!this.endpoints.has(key)) return void response.writeHead(404).end();
      return this.endpoints.get(key).receive({ ...call, path }, response);
    });
    return this;
  }

  stop() {
    return this.server.stop();
  }

  /** An address of its own, so that what one test left running never shows in another. */
  endpoint() {
    const key = randomUUID();
    return this.endpoints.set(key, new Endpoint(`${this.server.url}/${key}`)).get(key);
  }
}

class Endpoint {
  /** Each is `{ method, path, headers, text, body }`, with the path from the endpoint's address on. */
  calls = [];
  private handler: (call, response) => unknown = () => ({});

  constructor(readonly url) {}

  /** The `data` of each delivery or reply that it was sent, attempts that it refused included. */
  get received() {
    return this.calls.map(({ body }) => body.data);
  }

  get texts() {
    return this.received.map(({ message }) => message.text);
  }

  /** From now on, `handler(call, response)` answers. What it returns, if anything, is sent as JSON with 200. */
  handle(handler) {
    this.handler = handler;
  }

  answer(status, headers = {}) {
    this.handle((_call, response) => void response.writeHead(status, headers).end());
  }

  receive(call, response) {
    this.calls.push(call);
    return this.handler(call, response);
  }
}

/** A workbench with a generic connector named `chat`, whose replies go to `team.platform`. */
export async function trafficTeam(verdict, receiver: Receiver, options?) {
  const team = await workbench(verdict, options);
  const platform = receiver.endpoint();
  const spec = { platform: 'generic', secret: HOOK_SECRET, botUserId: 'our-bot', replyUrl: platform.url };
  const connector = await team.create('Connector', 'chat', spec);
  const list = async (what) => (await succeeded(team.owner.get(`${team.base}/${what}`))).items;

  /** A webhook agent that records what it gets. `client` calls the server with its token. */
  async function agent(name, more = {}) {
    const endpoint = receiver.endpoint();
    const { path, status } = await team.create('Agent', name, { webhook: { url: endpoint.url }, ...more });
    return Object.assign(endpoint, {
      name,
      path,
      ...status.secrets,
      client: new Client(verdict.url, status.secrets.token),
    });
  }

  /** Waits until every event of the team is settled or held, and every delivery and reply has been tried to its end. */
  function settled(timeout?) {
    return eventually(async () => {
      // One statement, so that work cannot pass unseen from one table to the other.
      const open = await verdict.app.get(Database).query(
        `SELECT status FROM events WHERE namespace_id = ? AND status IN ('pending', 'posting')
         UNION ALL SELECT status FROM deliveries WHERE namespace_id = ? AND status = 'pending'`,
        [namespaceId, namespaceId],
      );
      expect(open).toEqual([]);
    }, timeout);
  }

  /** The evaluations of one event, oldest first, once all is settled. */
  async function outcomesOf(receipt) {
    const { eventId } = await succeeded(receipt);
    await settled();
    return (await list(`evaluations?event=${eventId}`)).toReversed();
  }

  const [{ namespaceId }] = await verdict.app
    .get(Database)
    .query(
      'SELECT r.namespace_id AS namespaceId FROM resources r JOIN hooks h ON h.connector_id = r.id WHERE h.public_id = ?',
      [connector.status.webhookUrl.split('/').at(-1)],
    );
  const send = (text, more = {}) => sendMessage(connector, { text, ...more });
  /** Sends a message, waits until all is settled, and returns its first evaluation. */
  const say = async (text, more = {}) => (await outcomesOf(send(text, more)))[0];
  return { ...team, connector, platform, list, agent, settled, outcomesOf, send, say };
}
