import fc from 'fast-check';
import { HookRequest } from '../../src/connectors/platforms/hook-request.js';
import { PLATFORMS } from '../../src/connectors/platforms/platforms.js';
import { InvalidInput } from '../../src/platform/errors/invalid-input.js';
import { comment, hostEvent, pull } from './fixtures.js';

const SUBJECT = {
  iid: 1,
  title: 'T',
  description: 'D',
  labels: [{ title: 'bug' }],
  action: 'update',
  updated_at: '2030-01-01',
};
const FROM_GITLAB = {
  user: { id: 1, username: 'u' },
  project: { id: 1, path_with_namespace: 'a/b' },
  changes: { title: {} },
};
const SLACK_MESSAGE = {
  type: 'message',
  channel: 'C',
  ts: '1.1',
  user: 'U',
  text: '<@U>',
  attachments: [{ fields: [{}] }],
  files: [{}],
};

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);
}

function replaced(whole, path, value) {
  const copy = structuredClone(whole);
  path.slice(0, -1).reduce((at, key) => at[key], copy)[path.at(-1)] = value;
  return copy;
}

it.each([
  ['slack', '', { type: 'event_callback', authorizations: [{ is_bot: true }], event: SLACK_MESSAGE }],
  [
    'github',
    'pull_request',
    hostEvent('labeled', { pull_request: pull(1, { labels: [{ name: 'a' }] }), label: { name: 'a' } }),
  ],
  [
    'github',
    'pull_request_review_comment',
    hostEvent('created', { pull_request: pull(1), comment: { ...comment(1, 'B'), diff_hunk: '@@' } }),
  ],
  ['gitea', 'pull_request_approved', hostEvent('reviewed', { pull_request: pull(1), review: { content: 'C' } })],
  ['gitlab', '', { ...FROM_GITLAB, object_kind: 'merge_request', object_attributes: SUBJECT }],
  ['gitlab', '', { ...FROM_GITLAB, object_kind: 'note', object_attributes: { id: 1, note: 'N' }, issue: SUBJECT }],
  [
    'linear',
    '',
    {
      type: 'Comment',
      action: 'create',
      actor: { id: 'u' },
      data: { id: 'c', body: 'B', issue: { id: 'i', teamId: 't' } },
    },
  ],
  ['generic', '', { id: 'm', channel: 'c', text: 'T', sender: { id: 'u' }, mentions: ['u'], time: 'now' }],
])('%s %s: any value in any field is read as well-formed text, or refused as bad input', (platform, name, genuine) => {
  const read = (payload) => {
    const incoming = { headers: { [`x-${platform}-event`]: name } };
    return PLATFORMS[platform].read(new HookRequest(incoming, Buffer.from(JSON.stringify(payload))), 'bot');
  };
  expect(read(genuine).kind).toBe('event');

  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, '', '\ud83d', '9'.repeat(400), 1e300),
  );
  fc.assert(
    fc.property(fc.constantFrom(...pathsIn(genuine)), values, (path, value) => {
      let reading;
      try {
        reading = read(replaced(genuine, path, value));
      } catch (error) {
        return error instanceof InvalidInput;
      }
      return reading.kind !== 'event' || (reading.event.message.text.isWellFormed() && reading.event.message.id !== '');
    }),
    { seed: 5, numRuns: 300 },
  );
});
