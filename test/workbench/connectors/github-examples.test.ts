import { createRequire } from 'node:module';
import { succeeded } from '../../support/client.js';
import { useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { platformTeam, repository, sendGithub } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();

const EXAMPLES = createRequire(import.meta.url)('@octokit/webhooks-examples');
const NAMES = ['issues', 'pull_request', 'issue_comment', 'pull_request_review', 'pull_request_review_comment'];
const cases = NAMES.flatMap((name) =>
  EXAMPLES.find((each) => each.name === name).examples.map((payload, index) => [name, payload.action, index, payload]),
);

let team;
let repositories = 0;
beforeAll(async () => {
  const names = new Set(cases.map((each) => each[3].repository.full_name));
  team = await platformTeam(verdict, receiver, { platform: 'github' }, ...[...names].flatMap(repository));
});

function expectedText({ action, comment, issue, pull_request: pull }) {
  const { title, body, number } = pull ?? issue;
  if (comment) return comment.body;
  if (action === 'opened') return body ? `${title}\n\n${body}` : title;
  return expect.stringMatching(new RegExp(`#${number} ${action.replaceAll('_', ' ')}( \\(.+\\))?: ${title}$`));
}

it.each(cases)('reads and routes %s %s (example %i)', async (name, action, _index, example) => {
  // Many examples are one event in several forms, and would be duplicates in one repository.
  const payload = { ...example, repository: { ...example.repository, id: ++repositories } };
  const subject = payload.pull_request ?? payload.issue;
  const isAmendment = payload.comment && action !== 'created';
  const original = { ...payload, action: 'created', comment: { ...payload.comment, body: 'Before' } };
  if (isAmendment) await succeeded(sendGithub(team.source, name, original));

  const { status, body: receipt } = await sendGithub(team.source, name, payload);
  const isEmptyReview = action === 'submitted' && payload.review.state === 'commented' && !payload.review.body;
  if (isEmptyReview) return expect([status, receipt.status]).toEqual([200, 'ignored']);
  expect([status, receipt.status]).toEqual([200, isAmendment ? 'amended' : 'stored']);
  await team.settled();
  if (isAmendment) {
    const { message } = await succeeded(team.owner.get(`${team.base}/events/${receipt.eventId}`));
    expect(message?.text).toBe(action === 'edited' ? payload.comment.body : undefined);
    return;
  }

  const isPull = Boolean(payload.pull_request ?? subject.pull_request);
  const { message, repository: facts } = team.worker.received.at(-1);
  expect(message).toMatchObject({ text: expectedText(payload), sender: { id: payload.sender.login } });
  expect(facts).toEqual({
    id: String(repositories),
    name: payload.repository.full_name,
    events: isPull ? 'pull_requests' : 'issues',
    event: { name, action },
    baseSha: subject.base?.sha,
    headSha: subject.head?.sha,
    subject: {
      kind: isPull ? 'pull_request' : 'issue',
      number: subject.number,
      title: subject.title,
      body: subject.body ?? '',
      url: subject.html_url,
      author: subject.user.login,
      labels: (subject.labels ?? []).map((label) => label.name),
      state: subject.state,
      draft: isPull ? subject.draft : undefined,
    },
  });
  expect((await sendGithub(team.source, name, payload)).body.status).toBe('duplicate');
});

it('acknowledges every other kind of event', async () => {
  const others = EXAMPLES.filter(({ name, examples }) => !NAMES.includes(name) && examples.length > 0);
  const receipts = await Promise.all(others.map(({ name, examples }) => sendGithub(team.source, name, examples[0])));
  expect(new Set(receipts.map(({ status, body }) => `${status} ${body.status}`))).toEqual(new Set(['200 ignored']));
  expect([cases.length, others.length > 40]).toEqual([76, true]);
});
