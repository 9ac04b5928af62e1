import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Client } from '../support/client.js';
import { signedHeaders } from '../support/traffic.js';
import { YES_NO } from '../support/verdict.js';
import { METRICS_TOKEN } from './cluster.js';

/** Far longer than any deadline that the replicas have. */
const HUNG_MS = 15_000;
const MESSAGES_IN_THREAD = 6;

/** Gateway calls, events, revocations and scrapes on both replicas, and a record of all that came back. */
export class Load {
  /** Each has the `fault` that was in force from its start to its end, if one was. */
  replies = [];
  /** Each is `{ id, threadId, eventId }`, in the order in which its thread's messages were acknowledged. */
  acknowledged = [];
  /** Each is `{ what, status }`, of the very next request to the other replica. */
  afterRevocation = [];
  fault;
  private isOver = false;
  private loops: Promise<void>[] = [];

  constructor(
    private readonly replicas,
    private readonly scene,
  ) {}

  start() {
    for (const [index, replica] of this.replicas.entries()) {
      const other = this.replicas[1 - index];
      this.repeat(2, 200, () => this.execute(replica));
      this.repeat(2, 0, () => this.sendThread('help'));
      this.repeat(1, 500, () => this.revokeKey(replica, other));
      this.repeat(1, 1000, () => this.request('metrics', replica, METRICS_TOKEN, 'GET', '/metrics'));
    }
    this.repeat(1, 0, () => this.sendThread('builds'));
    this.repeat(1, 500, (turn) => this.revokeMembership(this.replicas[turn % 2], this.replicas[1 - (turn % 2)]));
  }

  async stop() {
    this.isOver = true;
    await Promise.all(this.loops);
  }

  execute(replica, { token = this.scene.customer.token, model = this.scene.priced, kind = 'gateway' } = {}) {
    const body = { model: model.id, state: 'The lift is stuck', questions: { risk: YES_NO } };
    return this.request(kind, replica, token, 'POST', '/api/models/decisions', body);
  }

  /** As a platform does: the same message again, to either replica, until it is acknowledged. */
  async send(channel, threadId = randomUUID()) {
    const id = randomUUID();
    const body = JSON.stringify({ id, channel, threadId, sender: { id: 'customer' }, text: 'Help' });
    for (let turn = this.acknowledged.length; ; turn++) {
      const [replica, headers] = [this.replicas[turn % 2], signedHeaders(body)];
      const reply = await this.request('event', replica, undefined, 'POST', this.scene.hookPath, body, headers);
      if (reply.status < 300) {
        this.acknowledged.push({ id, threadId, eventId: reply.body.eventId });
        return id;
      }
      if (this.isOver) return undefined;
      await setTimeout(100);
    }
  }

  /** The status is `hung` or `no connection` where there was no response. */
  async request(kind, { url }, token, method, path, body?, headers?) {
    const { fault } = this;
    const signal = AbortSignal.timeout(HUNG_MS);
    const reply = await new Client(url, token)
      .request(method, path, body, { headers, signal })
      .catch(() => ({ status: signal.aborted ? 'hung' : 'no connection', headers: [], text: '' }));
    this.replies.push({ ...reply, kind, path, fault: fault === this.fault ? fault : undefined });
    return reply;
  }

  private repeat(copies, pauseMs, work) {
    const loop = async () => {
      for (let turn = 0; !this.isOver; turn++) await Promise.all([work(turn), setTimeout(pauseMs)]);
    };
    this.loops.push(...Array.from({ length: copies }, loop));
  }

  /** In bursts of three, so that a thread's messages are in the queue together. */
  private async sendThread(channel) {
    const threadId = randomUUID();
    for (let count = 1; count <= MESSAGES_IN_THREAD && !this.isOver; count++) {
      await this.send(channel, threadId);
      if (count % 3 === 0) await setTimeout(2000);
    }
  }

  private async revokeKey(here, there) {
    const asOwner = (...call) => this.request('management', here, this.scene.customer.token, ...call);
    const { status, body } = await asOwner('POST', '/api/api-keys', { name: randomUUID() });
    if (status !== 201) return;
    const use = () => this.execute(there, { token: body.key, kind: 'revocable' });
    await this.revoke('key', use, () => asOwner('DELETE', `/api/api-keys/${body.id}`));
  }

  private async revokeMembership(here, there) {
    const { admin, team, visitor } = this.scene;
    const members = `/api/groups/${team.namespace}/members`;
    const asOwner = (...call) => this.request('management', here, admin.token, ...call);
    await asOwner('GET', team.model.path);
    await asOwner('POST', members, { user_id: visitor.id, role: 'Developer' });
    const use = () => this.execute(there, { token: visitor.token, model: team.model, kind: 'revocable' });
    await this.revoke('membership', use, () => asOwner('DELETE', `${members}/${visitor.id}`));
  }

  private async revoke(what, use, takeAway) {
    const before = await use();
    const revoked = await takeAway();
    if (before.status === 200 && revoked.status < 300)
      this.afterRevocation.push({ what, status: (await use()).status });
  }
}
