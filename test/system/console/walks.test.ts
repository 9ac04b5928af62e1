import { succeeded } from '../../support/client.js';
import { connectAgent } from '../../support/mcp.js';
import { PASSWORD, PROVIDER_KEY, SCORE, useVerdict } from '../../support/verdict.js';
import { workbench } from '../../support/workbench.js';
import { choose, descriptionOf, fill, press, screenshots, seriousViolations, settled, useBrowser } from './browser.js';

const verdict = useVerdict();
const { open } = useBrowser(verdict);

it('publishes a whitelisted model, which one user sees and another does not', async () => {
  const [listed, other] = [await verdict.user(), await verdict.user()];
  const page = await open(verdict.admin, '/admin/publish');
  await fill(page, 'Name', 'members-only');
  await page.getByLabel('Base URL').fill(verdict.provider.url);
  await page.getByLabel('API key').fill(PROVIDER_KEY);
  await page.getByRole('switch', { name: 'Only for a whitelist' }).check();
  await page.getByRole('combobox', { name: 'Allowed users' }).fill(listed.name);
  await page.keyboard.press('Enter');
  await page.getByLabel('Input price').fill('0.04');
  await press(page, 'Publish');
  await page.getByRole('row', { name: /members-only.*Whitelist of 1.*\$0\.04 in/ }).waitFor();

  const seen = await open(listed, '/models');
  await seen.getByRole('row', { name: /members-only Public/ }).waitFor();
  const unseen = await open(other, '/models');
  await unseen.getByText('No other model is open to you').waitFor();
  expect(await unseen.getByRole('link', { name: 'Admin' }).count()).toBe(0);
});

it('publishes from JSON, adds a user and tops up their balance', async () => {
  const page = await open(verdict.admin, '/admin/publish');
  const json = page.getByLabel('Model as JSON');
  const model = (env) => JSON.stringify(verdict.modelDocument({ spec: { isVisible: false }, env }));
  await page.getByText('JSON', { exact: true }).click();
  await fill(page, 'Name', 'pasted');
  await json.fill(model({ model_id: 'no spaces' }));
  await press(page, 'Publish');
  await expect.poll(() => descriptionOf(json)).toContain('spec.modelConfig.env.model_id must be a valid identifier');
  await json.fill(model({}));
  await press(page, 'Publish');
  await page.getByRole('row', { name: /pasted.*Hidden/ }).waitFor();

  await page.getByRole('tab', { name: 'Users' }).click();
  await press(page, 'Add a user');
  await fill(page, 'User name', 'admin');
  await page.getByLabel(/^Password/).fill(PASSWORD);
  await press(page, 'Create');
  await expect.poll(() => descriptionOf(page.getByLabel('User name'))).toContain('That name is taken');
  await fill(page, 'User name', 'newcomer');
  await press(page, 'Create');

  await page.getByRole('tab', { name: 'Balances' }).click();
  await press(page, 'Top up');
  await page.getByRole('dialog').getByText('User', { exact: true }).click();
  await page.getByRole('combobox', { name: 'Name', exact: true }).fill('newcomer');
  await page.getByLabel('Amount').fill('12.5');
  await page.keyboard.press('Enter');
  await page.getByRole('row', { name: /newcomer User \$12\.50/ }).waitFor();
});

it("adds a starter, tries an edit, compares versions, restores one, and approves an agent's draft", async () => {
  const team = await workbench(verdict);
  const page = await open(team.owner, `/decisions?namespace=${team.namespace}`);
  await settled(page);
  expect(await seriousViolations(page)).toEqual([]);
  await screenshots(page, 'starters');
  await press(page.getByRole('article', { name: 'Needs reply' }), 'Use this starter');

  await fill(page, 'Instructions', ' ');
  await press(page, 'Save');
  await expect.poll(() => descriptionOf(page.getByLabel('Instructions'))).toContain('not empty');
  await fill(page, 'Instructions', 'Is anyone waiting?');
  await press(page, 'Try');
  await page.getByText('90.0%').waitFor();
  expect(Object.values(verdict.provider.lastCall.body.questions)[0].instructions).toBe('Is anyone waiting?');
  await screenshots(page, 'tried');

  await page.getByRole('tab', { name: 'Versions' }).click();
  await press(page, 'Stay');
  await press(page, 'Save');
  await page.getByText('Saved as version 2').waitFor();
  await page.getByRole('tab', { name: 'Versions' }).click();
  await page.getByText('+ Is anyone waiting?').waitFor();
  await press(page, 'Restore v1');
  await press(page.getByRole('dialog'), 'Restore');
  await page.getByText('− Is anyone waiting?').waitFor();

  const agent = await team.create('Agent', 'helper', {});
  await (
    await connectAgent(verdict.url, agent.status.secrets.token)
  ).call('draftDecision', { name: 'urgency', question: SCORE });
  await page.getByRole('navigation').getByRole('link', { name: 'Decisions' }).click();
  await press(page, 'Review');
  await screenshots(page, 'draft');
  await press(page, 'Approve');
  await page.getByRole('link', { name: 'urgency' }).waitFor();
});

it('sets up a team, a provider key, retention, an API key and a password', async () => {
  const [owner, member] = [await verdict.user(), await verdict.user()];
  const page = await open(owner, '/settings');
  const tab = (name) => page.getByRole('tab', { name }).click();
  const stored = (path) => succeeded(owner.get(`/api/v1/namespaces/support/${path}`));
  await press(page, 'New team');
  await fill(page, 'Name', 'support');
  await press(page, 'Create');
  await press(page, 'Add a member');
  await choose(page, 'Role', 'Reporter');
  await page.getByRole('combobox', { name: 'User name' }).fill(member.name);
  await page.keyboard.press('Enter');
  await page.getByRole('row', { name: `${member.name} Reporter` }).waitFor();

  await tab('Provider keys');
  await press(page, 'Add a provider key');
  await fill(page, 'Name', 'ours');
  await page.getByRole('combobox', { name: 'Provider' }).fill('typesafe');
  await page.getByRole('dialog').getByLabel('API key').fill(PROVIDER_KEY);
  expect(await seriousViolations(page)).toEqual([]);
  await screenshots(page, 'provider-key-dialog');
  await page.keyboard.press('Enter');
  await page.getByRole('row', { name: /ours.*api\.typesafe\.ai/ }).waitFor();

  await tab('Retention');
  await page.getByLabel('Days to keep').fill('9999');
  await press(page, 'Save');
  await expect.poll(() => descriptionOf(page.getByLabel('Days to keep'))).toContain('from 1 to 3650');
  await page.getByLabel('Days to keep').fill('7');
  await press(page, 'Save');
  await expect.poll(() => stored('history-settings')).toMatchObject({ retentionDays: 7, keepText: true });

  await tab('API keys');
  await press(page, 'New API key');
  await fill(page, 'Name', 'nightly');
  await press(page, 'Create');
  const headers = { authorization: `Bearer ${await page.getByRole('dialog').locator('pre').innerText()}` };
  expect((await verdict.anonymous.get('/api/users/me', { headers })).body.user_name).toBe(owner.name);
  await press(page, 'Done');
  await press(page, 'Delete nightly');
  await press(page, 'Delete');
  await page.getByText('No API keys').waitFor();

  await tab('Password');
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel(/^New password/).fill('another passphrase');
  await page.getByLabel('Repeat the new password').fill('another passphrase');
  await press(page, 'Change the password');
  await page.getByText('Your password was changed').waitFor();
  await tab('Teams');
  await page.getByRole('heading', { name: 'Members of support' }).waitFor();
  expect((await verdict.logIn(owner.name, 'another passphrase')).id).toBe(owner.id);
});

it('offers a Reporter nothing to change', async () => {
  const reporter = await verdict.user();
  const team = await workbench(verdict, { members: [[reporter, 'Reporter']] });
  await team.decision('danger');
  const page = await open(reporter, `/decisions?namespace=${team.namespace}`);
  const offered = () =>
    page
      .getByRole('main')
      .locator('button:enabled, a')
      .filter({ visible: true })
      .evaluateAll((all) => all.map((each) => each.ariaLabel ?? each.innerText));

  await expect.poll(offered, { timeout: 20_000 }).toEqual(['danger']);
  await page.getByRole('link', { name: 'danger' }).click();
  expect(await page.getByLabel('Instructions').isDisabled()).toBe(true);
  expect(await offered()).toEqual(['Decisions', 'Editor', 'Versions', 'Use', 'Try', 'Add an earlier message']);
});
