import { Database } from '../../../src/platform/database/database.js';
import { SecretBox } from '../../../src/platform/secrets/secret-box.js';
import { ResourceEntity } from '../../../src/resources/resource.entity.js';
import { HookStore } from '../../../src/workbench/connectors/hook-store.js';
import { succeeded } from '../../support/client.js';
import {
  eventually,
  HOOK_SECRET,
  postHook,
  sendMessage,
  signedHeaders,
  trafficTeam,
  useReceiver,
} from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { collectionPath, manifest, workbench } from '../../support/workbench.js';
import { hostEvent, issue, platformTeam, repository, SECRET, sendGithub, TOKEN } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
const replace = (team, { path, name }, spec) => team.owner.put(path, manifest('Connector', name, spec));

it('gives each connector an address that no name leads to, and that edits keep', async () => {
  const [team, other] = [await trafficTeam(verdict, receiver), await trafficTeam(verdict, receiver)];
  const { webhookUrl } = team.connector.status;
  expect(webhookUrl).toMatch(new RegExp(`^${verdict.url}/api/v1/hooks/[0-9a-f]{32}$`));
  expect(other.connector.status.webhookUrl).not.toBe(webhookUrl);

  const edited = await succeeded(replace(team, team.connector, { platform: 'generic', secret: '***' }));
  expect(edited.status).toMatchObject({ webhookUrl, lastEventAt: null, lastRefusal: null, lastIgnored: null });
  expect((await team.send('Hello')).status).toBe(200);
});

it('never shows or logs a secret or a token', async () => {
  const team = await platformTeam(verdict, receiver, { platform: 'github' }, ...repository('acme/shop'));
  await team.outcomesOf(sendGithub(team.source, 'issues', hostEvent('opened', { issue: issue(1) })));
  expect(team.source.spec).toEqual({ platform: 'github', secret: '***', token: '***', baseUrl: team.api.url });
  const shown = [JSON.stringify(await team.list('connectors')), ...verdict.logs].join();
  expect([SECRET, TOKEN, HOOK_SECRET].filter((secret) => shown.includes(secret))).toEqual([]);
});

it('sends a token only to the address that it was entered for', async () => {
  const team = await platformTeam(verdict, receiver, { platform: 'github' }, ...repository('acme/shop'));
  const moved = await replace(team, team.source, { ...team.source.spec, baseUrl: receiver.endpoint().url });
  expect([moved.status, moved.body.detail]).toEqual([
    400,
    'Invalid Connector resource: spec.token must be entered again, because the address changed',
  ]);

  await succeeded(replace(team, team.source, { ...team.source.spec, baseUrl: `${team.api.url}/`, botUserId: 'bot' }));
  await team.outcomesOf(sendGithub(team.source, 'issues', hostEvent('opened', { issue: issue(1) })));
  expect(team.api.calls).toMatchObject([
    { path: '/repos/acme/shop/issues/1/comments?per_page=100', headers: { authorization: `Bearer ${TOKEN}` } },
  ]);
});

it('cannot be deleted while a binding uses it', async () => {
  const team = await platformTeam(verdict, receiver, { platform: 'github' }, repository('acme/shop')[0]);
  expect(await team.owner.delete(team.source.path)).toMatchObject({
    status: 409,
    body: { usedBy: [{ kind: 'Binding', name: 'place-0' }] },
  });
  await succeeded(team.owner.delete(`${team.base}/bindings/place-0`));
  expect((await team.owner.delete(team.source.path)).status).toBe(200);
});

describe('saving', () => {
  let team;
  beforeAll(async () => {
    team = await workbench(verdict);
  });
  const create = (spec, query = '') =>
    team.owner.post(collectionPath(team.namespace, 'Connector') + query, manifest('Connector', 'new', spec));

  it.each([
    [{ platform: 'irc', secret: 's' }, 'spec.platform must be one of slack, github, gitlab, gitea, linear, generic'],
    [{ platform: 'slack' }, 'spec.secret is required'],
    [{ platform: 'slack', secret: '***' }, 'spec.secret is ***, but there is no stored value to keep'],
    [{ platform: 'generic', secret: 'whsec_' }, 'spec.secret must hold at least 16 bytes in base64 after whsec_'],
    [{ platform: 'generic', secret: 's', token: 't' }, 'spec.token is not a field of a generic connector'],
    [{ platform: 'generic', secret: 'fifteen letters' }, 'spec.secret must have at least 16 characters'],
    [{ platform: 'generic', secret: '${CHAT_SECRET_OF_OURS}' }, 'spec.secret must be the value itself'],
    [{ platform: 'slack', secret: 'a-${SECRET}' }, 'spec.secret must be the value itself'],
    [{ platform: 'github', secret: 's', token: '${TOKEN}' }, 'spec.token must be the value itself'],
    [{ platform: 'gitea', secret: 's', token: 't' }, 'spec.baseUrl is required with a token'],
    [{ platform: 'github', secret: 's', token: 'a\nb' }, 'spec.token must be printable ASCII with no spaces'],
    [{ platform: 'gitlab', secret: 's', baseUrl: 'http://127.0.0.1/?a' }, 'spec.baseUrl must not hold a query'],
    [{ platform: 'generic', secret: 's', replyUrl: 'nowhere' }, 'spec.replyUrl must be an https address'],
  ])('refuses %j', async (spec, problem) => {
    expect(await create(spec)).toMatchObject({ status: 400, body: { detail: expect.stringContaining(problem) } });
  });

  it('makes no address in a dry run', async () => {
    const { status, body } = await create({ platform: 'slack', secret: 's' }, '?dryRun=true');
    expect([status, body.status.webhookUrl]).toEqual([201, undefined]);
  });

  it('refuses a change of platform', async () => {
    const connector = await team.create('Connector', 'fixed', { platform: 'slack', secret: 's' });
    const { body } = await replace(team, connector, { platform: 'github', secret: 's' });
    expect(body.detail).toContain('spec.platform cannot be changed');
  });
});

describe('a secret that an earlier release stored', () => {
  async function storing(secret) {
    const team = await trafficTeam(verdict, receiver);
    const publicId = team.connector.status.webhookUrl.split('/').at(-1);
    const { connectorId } = await verdict.app.get(HookStore).findBy('public_id', publicId);
    const secrets = { destination: '', sealed: { '["secret"]': verdict.app.get(SecretBox).seal(secret) } };
    await verdict.app
      .get(Database)
      .write((transaction) => transaction.update(ResourceEntity, connectorId, { secrets }));
    const body = JSON.stringify({ id: 'm1', channel: 'help', text: 'Hello', sender: { id: 'u1' } });
    const send = () => postHook(team.connector, body, signedHeaders(body, { secret: btoa(secret) }));
    return { team, send, save: (given) => replace(team, team.connector, { platform: 'generic', secret: given }) };
  }

  it.each(['${CHAT_SECRET}', '$CHAT_SECRET_FOR_PRODUCTION', '{{ secrets.chat }}', 'not-yet'])(
    'verifies nothing if it is %s, and the status says so until it is replaced',
    async (secret) => {
      const { team, send, save } = await storing(secret);
      expect([(await send()).status, await team.list('events')]).toEqual([401, []]);
      expect((await save('***')).body.status.problems).toEqual([expect.stringContaining('secret is a placeholder')]);
      expect((await save(HOOK_SECRET)).body.status.problems).toEqual([]);
      expect((await team.send('Hello')).status).toBe(200);
    },
  );

  it('goes on working if it is short, and can be saved again but not changed for another short one', async () => {
    const { send, save } = await storing('short');
    const answers = [await send(), await save('***'), await save('short'), await save('other')];
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 400]);
  });
});

it('follows VERDICT_PUBLIC_URL, and says so when its secret cannot be decrypted', async () => {
  const { connector } = await trafficTeam(verdict, receiver);
  await verdict.restart({
    VERDICT_PUBLIC_URL: 'https://verdict.example/behind/',
    VERDICT_SECRET_KEY: 'another key, which opens nothing stored',
  });
  await eventually(async () => expect((await sendMessage(connector, { text: 'Hello' })).status).toBe(503));
  expect((await verdict.admin.get(connector.path)).body.status).toMatchObject({
    webhookUrl: connector.status.webhookUrl.replace(verdict.url, 'https://verdict.example/behind'),
    lastRefusal: { cause: expect.stringContaining('cannot be decrypted') },
    problems: [expect.stringContaining('cannot be decrypted')],
  });
});
