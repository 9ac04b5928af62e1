import {
  channel,
  comment,
  hmac,
  issue,
  platformTeam,
  pull,
  repository,
  SECRET,
} from '../../workbench/connectors/fixtures.js';
import { GENUINE_EVENTS } from '../../workbench/connectors/genuine-events.js';
import { Client } from '../../support/client.js';
import { Mutator, toJson } from '../../support/mutation.js';
import { HOOK_SECRET, signedHeaders } from '../../support/traffic.js';
import { ROUNDS, SEED, useFuzzedServer } from './fuzzed-server.js';

const { verdict, receiver, attempt, takeFindings } = useFuzzedServer();

const PLACES = {
  slack: [channel('C')],
  linear: [channel('t')],
  generic: [channel('c')],
  github: repository('acme/shop'),
  gitea: repository('acme/shop'),
  gitlab: repository('a/b'),
};

/** Every platform's proof at once. Each reads only its own. */
function headersFor(platform, event, body) {
  const seconds = String(Math.floor(Date.now() / 1000));
  return {
    [`x-${platform}-event`]: event,
    'x-slack-request-timestamp': seconds,
    'x-slack-signature': `v0=${hmac(`v0:${seconds}:${body}`)}`,
    'x-hub-signature-256': `sha256=${hmac(body)}`,
    'x-gitea-signature': hmac(body),
    'x-gitlab-token': SECRET,
    'linear-signature': hmac(body),
    ...signedHeaders(body),
  };
}

const NOTE = { ...comment(2, 'Earlier'), author: { id: 1, username: 'u' }, system: false };
const FILE = {
  filename: 'a.ts',
  new_path: 'a.ts',
  status: 'modified',
  additions: 1,
  deletions: 0,
  patch: '@@ -1 +1 @@\n+a',
  diff: '@@ -1 +1 @@\n+a',
};

/** About what a platform's API answers at this address. */
function genuineReply({ method, path }) {
  if (method === 'POST')
    return { ok: true, id: 5, ts: '2.2', user: { login: 'bot' }, author: { username: 'bot' }, message: { user: 'B' } };
  if (/(comments|notes|reviews|commits)(\?|$)/.test(path)) return [NOTE, NOTE];
  if (/(files|diffs)(\?|$)/.test(path)) return [FILE];
  return {
    ...issue(1),
    ...pull(1),
    id: 1,
    login: 'bot',
    permission: 'write',
    access_level: 30,
    diff_refs: { base_sha: 'b1', head_sha: 'h1' },
  };
}

/** Makes it another event than the one before, which would otherwise be dropped as a duplicate. */
function renewed(payload, round) {
  const time = new Date(Date.UTC(2030, 0, 1, 0, 0, round)).toISOString();
  const fresh = { ts: `${round + 1}.1`, updated_at: time, webhookTimestamp: Date.now() };
  const copy = JSON.parse(JSON.stringify(payload, (key, value) => fresh[key] ?? value));
  for (const message of [copy, copy.data, copy.comment, copy.object_attributes]) {
    if (message?.id !== undefined) message.id += round;
  }
  return copy;
}

it.each(GENUINE_EVENTS)(
  "%s %s: spoilt events, and spoilt replies from the platform's API, are judged or refused",
  { timeout: 180_000 + ROUNDS * 1000 },
  async (platform, event, genuine) => {
    const spec = platform === 'generic' ? { secret: HOOK_SECRET, baseUrl: undefined, token: undefined } : {};
    const team = await platformTeam(verdict, receiver, { platform, ...spec }, ...PLACES[platform]);
    const [events, replies] = [new Mutator(SEED), new Mutator(SEED + 1)];
    team.api.handle((call, response) => {
      response.writeHead(200, { 'content-type': 'application/json' }).end(toJson(replies.mutate(genuineReply(call))));
    });

    const hook = new Client(team.source.status.webhookUrl);
    for (let round = 0; round < 2 * ROUNDS; round++) {
      // Sound ones in between are judged with the spoilt ones as their history.
      const sound = renewed({ ...genuine, ...(platform === 'linear' && { webhookTimestamp: 0 }) }, round);
      const body = toJson(round % 5 === 0 ? sound : events.mutate(sound)) ?? '';
      await attempt(hook, 'POST', '', body, headersFor(platform, event, body));
    }
    await team.settled(60_000).catch(() => undefined);
    for (const { id } of team.worker.received.slice(0, ROUNDS / 3)) {
      await attempt(team.worker.client, 'POST', `/api/v1/deliveries/${id}/replies`, '{"text":"Seen"}');
    }
    await team.settled().finally(() => expect(takeFindings()).toEqual([]));
    expect(team.worker.calls.length).toBeGreaterThan(ROUNDS / 10);
  },
);
