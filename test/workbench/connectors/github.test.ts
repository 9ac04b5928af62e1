import { EventLog } from '../../../src/traffic/intake/event-log.js';
import { succeeded } from '../../support/client.js';
import { eventually, postHook, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { statusOf } from '../../traffic/fixtures.js';
import {
  answering,
  comment,
  hmac,
  hostEvent,
  issue,
  NOT_POSTED,
  platformTeam,
  pull,
  repository,
  sendGithub,
} from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
const lastState = () => verdict.provider.lastCall.body.state;
const COMMENTS = '/repos/acme/shop/issues/1/comments';
const PULL = '/repos/acme/shop/pulls/1';
const FILE = { filename: 'cart.ts', status: 'modified', additions: 1, deletions: 1, patch: '@@ -1 +1 @@\n-a\n+b' };

async function githubTeam(spec = {}) {
  const team = await platformTeam(verdict, receiver, { platform: 'github', ...spec }, ...repository('acme/shop'));
  const send = (name, ...event) => sendGithub(team.source, name, hostEvent(...event));
  const say = async (...event) => (await team.outcomesOf(send(...event)))[0];
  const servePull = (routes = {}) =>
    team.serve({
      [`GET ${COMMENTS}`]: [],
      [`GET ${PULL}`]: { ...pull(1), changed_files: 1 },
      [`GET ${PULL}/comments`]: [],
      [`GET ${PULL}/commits`]: [{ commit: { message: 'First' } }, { commit: { message: 'Second' } }],
      [`GET ${PULL}/files`]: [FILE],
      ...routes,
    });
  return { ...team, send, say, servePull };
}

it('verifies the raw body, as JSON or as a form', async () => {
  const { source } = await githubTeam();
  const json = JSON.stringify(hostEvent('opened', { issue: issue(1) }));
  const form = new URLSearchParams({ payload: json }).toString();
  const send = async (body, signed, type = 'application/x-www-form-urlencoded') => {
    const headers = {
      'content-type': type,
      'x-github-event': 'issues',
      'x-hub-signature-256': `sha256=${hmac(signed)}`,
    };
    const answer = await postHook(source, body, headers);
    return answer.body.status ?? answer.status;
  };
  expect([await send(form, json), await send(form, form), await send(json, json, 'application/json')]).toEqual([
    401,
    'stored',
    'duplicate',
  ]);
});

it('names the field that an event cannot do without', async () => {
  const team = await githubTeam();
  const { status, body } = await team.send('issues', 'opened', { issue: issue('one') });
  expect([status, JSON.stringify(body)]).toEqual([422, expect.stringContaining('must be a whole number')]);
});

it('tells two labels of one second apart, and knows each again in another form', async () => {
  const team = await githubTeam();
  const label = async (name, more = {}) =>
    (await team.send('issues', 'labeled', { issue: issue(1), label: { name }, ...more })).body.status;
  expect([await label('bug'), await label('urgent'), await label('bug', { organization: { id: 1 } })]).toEqual([
    'stored',
    'stored',
    'duplicate',
  ]);
  await team.settled();
  expect(team.worker.texts).toEqual([
    'Issue #1 labeled (bug): Checkout fails',
    'Issue #1 labeled (urgent): Checkout fails',
  ]);
});

it('judges a comment as the message, with the issue and the comments before it as context', async () => {
  const team = await githubTeam();
  team.serve({
    [`GET ${COMMENTS}`]: [
      comment(1, 'From before the hook', 'helper'),
      comment(2, 'Fixed'),
      comment(3, 'thanks'),
      comment(4, 'Later'),
    ],
  });
  await team.say('issue_comment', 'created', { issue: issue(1), comment: comment(2, 'Fixed') });
  await team.say('issue_comment', 'created', { issue: issue(1), comment: comment(3, 'thanks') });
  expect(lastState()).toMatchObject({
    source: 'github',
    event: { name: 'issue_comment', action: 'created' },
    repository: 'acme/shop',
    subject: { title: 'Checkout fails', body: 'Please fix it' },
    currentMessage: { text: 'thanks' },
    history: [{ text: 'From before the hook', sender: { id: 'helper' } }, { text: 'Fixed' }],
    context: { partial: false },
  });
});

it('reads the newest comments of a long discussion, never from an address that the host gives', async () => {
  const team = await githubTeam();
  const elsewhere = receiver.endpoint();
  const all = Array.from({ length: 301 }, (_, index) => comment(index + 1, `c${index + 1}`));
  team.serve({
    [`GET ${COMMENTS}`]: ({ path }, response) => {
      const page = Number(/&page=(\d)/.exec(path)?.[1] ?? 1);
      response.setHeader(
        'link',
        `<${elsewhere.url}?per_page=100&page=2>; rel="next", <${elsewhere.url}?per_page=100&page=4>; rel="last"`,
      );
      return all.slice(page * 100 - 100, page * 100);
    },
  });
  await team.say('issue_comment', 'created', { issue: issue(1), comment: all[300] });
  expect(lastState().history.map(({ text }) => text)).toEqual(all.slice(200, 300).map(({ body }) => body));
  expect(elsewhere.calls).toEqual([]);
});

describe('a pull request', () => {
  it.each([
    ['a bot', { login: 'robot[bot]', type: 'Bot' }],
    ["our agents' own account", { login: 'our-bot' }],
  ])('that %s opens is judged with its commits and diff', async (_name, sender) => {
    const team = await githubTeam({ botUserId: 'Our-Bot' });
    team.servePull();
    expect((await team.say('pull_request', 'opened', { pull_request: pull(1), sender })).agents).toEqual(['worker']);
    const { filename: path, ...change } = FILE;
    expect(lastState().pullRequest).toEqual({
      baseSha: 'b1',
      headSha: 'h1',
      commitMessages: ['First', 'Second'],
      files: [{ path, ...change }],
      filesTruncated: false,
    });
  });

  it('is what a comment belongs to when its issue points to one, and has its inline comments', async () => {
    const team = await githubTeam();
    team.servePull({
      [`GET ${COMMENTS}`]: [comment(2, 'Plain')],
      [`GET ${PULL}/comments`]: [comment(3, 'Late inline'), comment(1, 'Early inline')],
    });
    const outcome = await team.say('issue_comment', 'created', {
      issue: issue(1, { pull_request: {} }),
      comment: comment(9, 'Ready?'),
    });
    expect([outcome.binding, lastState().pullRequest.headSha]).toEqual(['place-1', 'h1']);
    expect(lastState().history.map(({ text }) => text)).toEqual(['Early inline', 'Plain', 'Late inline']);
  });

  it('keeps its title and description beside a diff of 500 KB, and says that the diff was cut', async () => {
    const team = await githubTeam();
    team.servePull({
      [`GET ${PULL}/files`]: [
        { ...FILE, patch: '+line\n'.repeat(85_000) },
        { ...FILE, filename: 'small.ts' },
      ],
    });
    const outcome = await team.say('pull_request', 'opened', { pull_request: pull(1) });
    expect(lastState()).toMatchObject({
      subject: { title: 'Fix checkout', body: 'Please fix it' },
      pullRequest: { files: [{ path: 'cart.ts' }, { patch: FILE.patch }] },
      context: { partial: true, reasons: ['diff_truncated'] },
    });
    expect(outcome).toMatchObject({ outcome: 'matched', context: { reasons: ['diff_truncated'] } });
    expect(Buffer.byteLength(verdict.provider.lastCall.text)).toBeLessThanOrEqual(32_000);
  });

  it('is still judged with a description far over the budget, of which the end is kept', async () => {
    const team = await githubTeam();
    team.servePull();
    const body = `${'words '.repeat(10_000)}Made by an agent`;
    expect((await team.say('pull_request', 'opened', { pull_request: pull(1, { body }) })).outcome).toBe('matched');
    expect(lastState().subject.body).toMatch(/…\n.*Made by an agent$/);
    expect(team.worker.received[0].repository.subject.body).toBe(body);
  });

  it.each([
    ['gives no patch for a huge file', { [`GET ${PULL}/files`]: [{ ...FILE, patch: undefined }] }, 'diff_truncated'],
    ['has a newer head', { [`GET ${PULL}`]: pull(1, { head: { sha: 'h2' } }) }, 'pull_request_moved'],
    ['refuses the files', { [`GET ${PULL}/files`]: undefined }, 'pull_request_unavailable'],
    ['answers with a page of HTML', { [`GET ${PULL}/files`]: '<html>' }, 'pull_request_unavailable'],
    ['never answers', { [`GET ${PULL}/files`]: () => undefined }, 'pull_request_unavailable'],
  ])('is judged without patches when the host %s', async (_name, routes, gap) => {
    const team = await githubTeam();
    team.servePull(routes);
    const outcome = await team.say('pull_request', 'opened', { pull_request: pull(1) });
    expect(outcome).toMatchObject({ outcome: 'matched', context: { reasons: [gap] } });
    expect(verdict.provider.lastCall.text).not.toContain('"patch"');
  });
});

it('calls no address that a name in the payload would bend', async () => {
  const team = await githubTeam();
  await team.say('issues', 'opened', { issue: issue(1) });
  team.api.calls = [];
  const outcome = await team.say('issues', 'opened', { issue: issue(2) }, { name: '../../user' });
  expect([outcome.context.reasons, team.api.calls]).toEqual([['discussion_unavailable'], []]);
});

it.each([
  ['comment', 'pull_request_review_comment', 'created', { comment: comment(1, 'Done', 'our-bot') }],
  ['label', 'pull_request', 'labeled', { label: { name: 'triaged' } }],
  ['push', 'pull_request', 'synchronize', {}],
])("delivers no %s of the agents' own account", async (_name, name, action, parts) => {
  const team = await githubTeam({ botUserId: 'Our-Bot' });
  expect(await team.say(name, action, { pull_request: pull(1), ...parts }, { sender: 'our-bot' })).toMatchObject({
    outcome: 'blocked',
    reason: 'echo',
  });
  expect([verdict.provider.calls, team.worker.calls]).toEqual([[], []]);
});

describe("a reply, posted with a person's token", () => {
  async function answered() {
    const team = await githubTeam();
    await team.say('issues', 'opened', { issue: issue(1) });
    const comesBack = (id, body) =>
      team.send('issue_comment', 'created', { issue: issue(1), comment: comment(id, body) });
    const posts = () => team.posts().map(({ body }) => body.body);
    return { team, comesBack, posts };
  }

  it.each([
    ['late', false],
    ['before the host has answered', true],
  ])("is not judged when it comes back %s, while that person's own comments are", async (_name, isEarly) => {
    const { team, comesBack, posts } = await answered();
    team.serve({
      [`GET ${COMMENTS}`]: () => posts().map((body) => comment(5, body)),
      [`POST ${COMMENTS}`]: async ({ body }) => {
        if (isEarly) await succeeded(comesBack(5, body.body));
        return { id: 5 };
      },
    });
    await team.reply('Looking into it');
    await team.settled();
    expect(posts()).toEqual([expect.stringMatching(/^<!-- verdict:\w+ -->\n\nLooking into it$/)]);
    expect((await comesBack(5, posts()[0])).body.status).toBe('duplicate');

    await team.outcomesOf(comesBack(6, posts()[0].replace('Looking into it', 'A copied mark hides nothing')));
    expect(lastState().history.map(({ text }) => text)).toEqual(['Checkout fails\n\nPlease fix it', 'Looking into it']);
    expect(team.worker.texts.slice(1)).toEqual(['A copied mark hides nothing']);
  });

  it('is not posted again when the attempt failed but the comment was made', async () => {
    const { team, comesBack, posts } = await answered();
    team.serve({
      [`POST ${COMMENTS}`]: async ({ body }, response) => {
        await succeeded(comesBack(5, body.body));
        response.writeHead(502).end();
      },
    });
    await team.reply('Looking into it');
    await eventually(async () => expect(await team.list('events?status=posted')).toHaveLength(1));
    expect(posts()).toHaveLength(1);
  });
});

describe('an inline comment', () => {
  const inline = (id, more = {}) => ({ pull_request: pull(1), comment: { ...comment(id, 'Why?'), ...more } });

  it('makes one delivery, though an empty review comes with it', async () => {
    const team = await githubTeam();
    const review = (id, state, body) =>
      team.send('pull_request_review', 'submitted', { pull_request: pull(1), review: { id, state, body } });
    expect((await review(1, 'commented', null)).body.status).toBe('ignored');
    await team.say('pull_request_review_comment', 'created', inline(5));
    await review(2, 'commented', 'See above');
    await team.outcomesOf(review(3, 'approved', null));
    expect(team.worker.texts).toEqual(['Why?', 'Review: commented\n\nSee above', 'Review: approved']);
  });

  it.each([
    ['begins', inline(5)],
    ['continues', inline(6, { in_reply_to_id: 5 })],
  ])('is answered in the thread that it %s, and the answer is known again', async (_name, parts) => {
    const team = await githubTeam();
    await team.say('pull_request_review_comment', 'created', parts);
    team.serve({ [`POST ${PULL}/comments/5/replies`]: { id: 9 } });
    expect((await team.fateOf(team.reply('Because'))).status).toBe('posted');
    expect((await team.send('pull_request_review_comment', 'created', inline(9))).body.status).toBe('duplicate');
  });
});

describe('a reply to a comment', () => {
  const parts = { issue: issue(1), comment: comment(5, 'Help') };
  const ISSUE = { 'GET /repos/acme/shop/issues/1': issue(1), [`POST ${COMMENTS}`]: { id: 6 } };
  const COMMENT = 'GET /repos/acme/shop/issues/comments/5';

  it.each([
    ['is posted while the comment is there', { ...ISSUE, [COMMENT]: parts.comment }, false, { status: 'posted' }],
    ['is posted if the host cannot say', { ...ISSUE, [COMMENT]: answering(500) }, false, { status: 'posted' }],
    ['is not posted once its deletion has come', { ...ISSUE, [COMMENT]: parts.comment }, true, NOT_POSTED],
    ['is not posted if it is gone and no event said so', ISSUE, false, NOT_POSTED],
  ])('%s', async (_name, routes, isTold, fate) => {
    const team = await githubTeam();
    await team.say('issue_comment', 'created', parts);
    if (isTold) await succeeded(team.send('issue_comment', 'deleted', parts));
    team.serve(routes);
    expect(await team.fateOf(team.reply('Here'))).toMatchObject(fate);
    expect(team.posts()).toHaveLength(fate === NOT_POSTED ? 0 : 1);
    expect((await statusOf(team, team.source)).lastReplyFailure).toBeNull();
  });

  it('waits for the reset of a spent quota', async () => {
    const team = await githubTeam();
    await team.say('issue_comment', 'created', parts);
    const reset = Math.ceil(Date.now() / 1000) + 1800;
    team.serve({ [`POST ${COMMENTS}`]: answering(403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }) });
    const { id } = await team.reply('Here');
    await eventually(async () =>
      expect((await team.list('events'))[0]).toMatchObject({
        status: 'posting',
        error: 'The platform answered 403: its rate limit is used up',
      }),
    );
    const { retries } = (await verdict.app.get(EventLog).find(id)).detail;
    expect(retries.result).toBe('away');
    expect(retries.endedAt + retries.waitMs).toBeGreaterThanOrEqual(reset * 1000);
  });
});
