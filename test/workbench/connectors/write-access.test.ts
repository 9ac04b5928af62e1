import { succeeded } from '../../support/client.js';
import { postHook, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { statusOf } from '../../traffic/fixtures.js';
import { accessOf, answering, comment, hostEvent, issue, platformTeam, SECRET, sendGithub } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
const PERMISSION = 'GET /repos/acme/shop/collaborators/reporter/permission';

async function githubComment({ spec = {}, association = 'NONE', ownerType = 'Organization', parts = {} } = {}) {
  const team = await platformTeam(verdict, receiver, { platform: 'github', ...spec });
  const event = hostEvent('created', {
    issue: issue(1),
    comment: { ...comment(1, 'Go'), author_association: association },
    repository: { id: 7, full_name: 'acme/shop', owner: { login: 'acme', type: ownerType } },
    ...parts,
  });
  const { eventId } = await succeeded(sendGithub(team.source, 'issue_comment', event));
  return { ...team, ask: (deadline?) => accessOf(verdict, eventId, deadline) };
}

describe('on GitHub', () => {
  it.each([
    ['an admin may write', { association: 'MEMBER' }, 'admin', true],
    ['a writer may', {}, 'write', true],
    ['a member who only reads may not', { association: 'MEMBER' }, 'read', false],
    ["nor may an organization's collaborator who only reads", { association: 'COLLABORATOR' }, 'read', false],
    ['nor a stranger', {}, 'none', false],
    [
      "nor whoever comments on the owner's issue",
      { ownerType: 'User', parts: { issue: issue(1, { author_association: 'OWNER' }) } },
      'read',
      false,
    ],
  ])('%s', async (_name, options, permission, expected) => {
    const team = await githubComment(options);
    team.serve({ [PERMISSION]: { permission } });
    expect(await team.ask()).toBe(expected);
  });

  it.each([
    ["a collaborator of a person's repository may write", { association: 'COLLABORATOR', ownerType: 'User' }, true],
    ['anyone else may not, if there is no token', { spec: { token: undefined } }, false],
  ])('%s, and the host is not asked', async (_name, options, expected) => {
    const team = await githubComment(options);
    expect([await team.ask(), team.api.calls]).toEqual([expected, []]);
  });

  it('a 404 is a no only if the token can see the repository', async () => {
    const team = await githubComment();
    expect(await team.ask()).toEqual({ result: 'failed', cause: expect.stringContaining('must reach the repository') });
    team.serve({ 'GET /repos/acme/shop': { id: 7 } });
    expect(await team.ask()).toBe(false);
  });
});

describe('a host that cannot say', () => {
  const spent = { 'x-ratelimit-remaining': '0', date: new Date(1e12).toUTCString() };
  it.each([
    ['500', answering(500), { result: 'failed', cause: 'The platform answered 500' }],
    ['502', answering(502), { result: 'away', cause: 'The platform answered 502' }],
    ['401', answering(401), { result: 'failed', cause: 'The platform answered 401' }],
    ['a redirect', answering(301), { result: 'failed', cause: 'The platform answered 301' }],
    ['429', answering(429, { 'retry-after': '7' }), { result: 'away', retryAfterMs: 7000 }],
    ['a plain 403', answering(403), { result: 'failed', cause: expect.stringContaining('must be able to push') }],
    [
      'a spent quota',
      answering(403, { ...spent, 'x-ratelimit-reset': String(1e9 + 1800) }),
      { result: 'away', retryAfterMs: 1_800_000 },
    ],
    [
      'a reset that is days away',
      answering(403, { ...spent, 'x-ratelimit-reset': String(2e9) }),
      { result: 'away', retryAfterMs: 3_600_000 },
    ],
    [
      'a secondary limit',
      answering(403, {}, '{"message":"You have exceeded a secondary rate limit"}'),
      { result: 'away', retryAfterMs: 60_000 },
    ],
    ['a page of HTML', '<html>', { result: 'failed', cause: "The platform's answer could not be read" }],
    ['a dropped connection', (_call, response) => void response.destroy(), { result: 'away' }],
  ])('with %s is no refusal, and shows on the connector until it answers', async (_name, answer, expected) => {
    const team = await githubComment();
    team.serve({ [PERMISSION]: answer });
    const failure = await team.ask();
    expect(failure).toMatchObject(expected);
    expect((await statusOf(team, team.source)).lastAccessFailure.cause).toBe(failure.cause);

    team.serve({ [PERMISSION]: { permission: 'write' } });
    expect([await team.ask(), (await statusOf(team, team.source)).lastAccessFailure]).toEqual([true, null]);
  });

  it('by the deadline is away', async () => {
    const team = await githubComment();
    const deadline = new AbortController();
    team.serve({ [PERMISSION]: () => deadline.abort() });
    expect(await team.ask(deadline.signal)).toEqual({ result: 'away', cause: 'The platform did not answer in time' });
  });
});

describe('on GitLab', () => {
  const member = (username, level) => ({ username, access_level: level });
  it.each([
    ['a developer may write', [[member('dev', 30)]], true],
    ['a reporter may not', [[member('dev', 20)]], false],
    ['nor may someone whose name resembles a maintainer', [[member('dev-2', 40)]], false],
    ['a developer is found behind a page of like names', [[member('dev-2', 10)], [member('dev', 30)]], true],
  ])('%s', async (_name, pages, expected) => {
    const team = await platformTeam(verdict, receiver, { platform: 'gitlab' });
    team.serve({
      'GET /api/v4/projects/14/members/all': ({ path }, response) => {
        const page = Number(/&page=(\d+)/.exec(path)[1]);
        response.setHeader('x-next-page', page < pages.length ? page + 1 : '');
        return pages[page - 1];
      },
    });
    const opened = {
      object_kind: 'issue',
      user: { username: 'dev' },
      project: { id: 14, path_with_namespace: 'acme/shop' },
      object_attributes: { iid: 1, action: 'open' },
    };
    const { eventId } = await succeeded(postHook(team.source, opened, { 'x-gitlab-token': SECRET }));
    expect(await accessOf(verdict, eventId)).toBe(expected);
  });
});

it('a token that cannot be decrypted is no refusal', async () => {
  const team = await githubComment();
  await verdict.restart({ VERDICT_SECRET_KEY: 'another key, which opens nothing stored' });
  expect(await team.ask()).toEqual({ result: 'failed', cause: expect.stringContaining('cannot be decrypted') });
});
