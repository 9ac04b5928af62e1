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
  blocks: [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements: [{ type: 'link', url: 'u' }] }] }],
  attachments: [{ fields: [{}], blocks: [{ type: 'table', rows: [[{ type: 'raw_text', text: 'T' }]] }] }],
  files: [{}],
};

/** `[platform, the name in its event header, payload]`, for tests that spoil them. */
export const GENUINE_EVENTS = [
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
  [
    'generic',
    '',
    {
      id: 'm',
      channel: 'c',
      text: 'T',
      sender: { id: 'u' },
      mentions: ['worker'],
      time: 'now',
      files: [{ name: 'f' }],
    },
  ],
];
