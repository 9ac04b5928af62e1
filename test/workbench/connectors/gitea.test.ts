import { postHook, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { hmac, hostEvent, issue, platformTeam, pull, repository } from './fixtures.js';

// What a real Gitea is not easily made to do. The rest is in test/system.
const verdict = useVerdict();
const receiver = useReceiver();
const PULL = 'GET /api/v1/repos/acme/shop/pulls/1';

async function judgedWithDiff(diff) {
  const team = await platformTeam(verdict, receiver, { platform: 'gitea' }, ...repository('acme/shop'));
  team.serve({
    'GET /api/v1/repos/acme/shop/issues/1/comments': [],
    [PULL]: pull(1),
    [`${PULL}/commits`]: [],
    [`${PULL}.diff`]: diff,
  });
  const body = JSON.stringify(hostEvent('opened', { pull_request: pull(1) }));
  await team.outcomesOf(
    postHook(team.source, body, { 'x-gitea-event': 'pull_request', 'x-gitea-signature': hmac(body) }),
  );
  return verdict.provider.lastCall.body.state;
}

it('verifies the JSON inside a form', async () => {
  const { source } = await platformTeam(verdict, receiver, { platform: 'gitea' });
  const json = JSON.stringify(hostEvent('opened', { issue: issue(1) }));
  const form = new URLSearchParams({ payload: json }).toString();
  const headers = { 'content-type': 'application/x-www-form-urlencoded', 'x-gitea-event': 'issues' };
  expect((await postHook(source, form, { ...headers, 'x-gitea-signature': hmac(form) })).status).toBe(401);
  expect((await postHook(source, form, { ...headers, 'x-gitea-signature': hmac(json) })).body.status).toBe('stored');
});

it('splits a diff into its files', async () => {
  const { pullRequest } = await judgedWithDiff(
    [
      'diff --git a/old.sql b/old.sql\ndeleted file mode 100644\n--- a/old.sql\n+++ /dev/null\n@@ -1 +0,0 @@\n--- a comment',
      'diff --git a/one.md b/two.md\nsimilarity index 100%\nrename from one.md\nrename to two.md',
      'diff --git a/logo.png b/logo.png\nindex 1..2 100644\nBinary files a/logo.png and b/logo.png differ\n',
    ].join('\n'),
  );
  expect(pullRequest.files).toEqual([
    { path: 'old.sql', status: 'removed', additions: 0, deletions: 1, patch: '@@ -1 +0,0 @@\n--- a comment' },
    { path: 'two.md', status: 'renamed', additions: 0, deletions: 0 },
    { path: 'logo.png', status: 'modified', additions: 0, deletions: 0 },
  ]);
});

it('stops reading a diff that does not end', async () => {
  const { pullRequest, context } = await judgedWithDiff((_call, response) => {
    response.write(
      `diff --git a/big b/big\n--- a/big\n+++ b/big\n@@ -0,0 +1,999999 @@\n${`+${'x'.repeat(99)}\n`.repeat(11_000)}`,
    );
  });
  expect([pullRequest.files[0].path, pullRequest.filesTruncated, context.reasons]).toEqual([
    'big',
    true,
    ['diff_truncated'],
  ]);
});
