import { succeeded } from '../../support/client.js';
import { answerEverything } from '../../support/mock-provider.js';
import { trafficTeam, useReceiver } from '../../support/traffic.js';
import { CHOICE, useVerdict } from '../../support/verdict.js';
import { createResource, workbench } from '../../support/workbench.js';
import { choose, descriptionOf, fill, press, screenshots, useBrowser } from './browser.js';

const verdict = useVerdict();
const receiver = useReceiver();
const { open, faults } = useBrowser(verdict);

it('runs a paid call once for a double click, never for a stray key, and can cancel it', async () => {
  const user = await verdict.user();
  await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { user: user.name, amount: 5 }));
  const priced = await verdict.publishModel({ name: 'priced', spec: { price: { input: 0.125 } } });
  for (const name of ['a', 'b', 'priced']) await verdict.addModel(user, { name });
  const page = await open(user, '/playground');
  for (const name of ['b', 'priced · Personal', 'priced · Public']) {
    await choose(page, 'Models', name);
    await page.keyboard.press('Escape');
  }
  await page.getByText('$0.125 in, $0.00 out for 1M tokens · paid from the balance').waitFor();

  await page.getByRole('combobox', { name: 'Models' }).press('Enter');
  await page.keyboard.press('Escape');
  await page.getByLabel('Question name').first().press('Enter');
  await press(page, 'Code');
  await page.getByRole('tab', { name: 'Python' }).click();
  await screenshots(page, 'code');
  await page.keyboard.press('Control+Enter');
  await press(page, 'Close');
  // The second click comes after the answers, when the button would take it.
  const run = page.getByRole('button', { name: 'Run', exact: true });
  await run.click();
  await page.getByText('$0.0000125').waitFor();
  await page.locator('[aria-busy=true], [data-loading]').first().waitFor({ state: 'detached' });
  await run.dispatchEvent('click', { detail: 2 });
  await screenshots(page, 'four-models');
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('tab', { name: 'Usage' }).click();
  await page.getByText('$4.9999875').waitFor();
  expect(verdict.provider.calls).toHaveLength(4);

  let release;
  const hung = new Promise((resolve) => (release = resolve));
  verdict.provider.handle((call) => hung.then(() => answerEverything(call)));
  await page.getByRole('link', { name: 'Playground' }).click();
  await run.click();
  await press(page, 'Cancel');
  await page.getByText('Cancelled').first().waitFor();
  release();
  await succeeded(verdict.admin.delete(priced.path));
});

it('credits 1,000 as a thousand, once, though the reply is lost', async () => {
  const team = await verdict.team(verdict.admin);
  const page = await open(verdict.admin, '/admin/balances');
  await press(page, 'Top up');
  await page.getByRole('combobox', { name: 'Name', exact: true }).fill(team);
  await page.getByLabel('Amount').fill('1,5');
  await page.keyboard.press('Enter');
  await expect.poll(() => descriptionOf(page.getByLabel('Amount'))).toContain('Must be an amount');

  await page.getByLabel('Amount').clear();
  await page.getByLabel('Amount').pressSequentially('1,000');
  await page.route('**/top-ups', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, 'Add $1,000.00');
  await page.getByText('The server did not answer').waitFor();
  await press(page, 'Add $1,000.00');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await succeeded(verdict.admin.get(`/api/v1/namespaces/${team}/balance`))).balance).toBe(1000);
  expect(faults.splice(0).filter((fault) => !fault.includes('net::ERR_FAILED'))).toEqual([]);

  await page.getByRole('tab', { name: 'Audit log' }).click();
  await page.getByRole('row', { name: new RegExp(`${team} Balance.*Topped up Amount: \\$1,000.00 admin`) }).waitFor();
});

it('says which binding an edit or a restore stops, and what a deleted model or decision is needed for', async () => {
  const team = await trafficTeam(verdict, receiver);
  await team.agent('desk');
  const { path, spec } = await team.decision('triage', { question: CHOICE });
  const rules = { list: [{ when: { thresholds: { repair: 0.5 } }, then: { agent: 'desk' } }] };
  await team.create('Binding', 'help', {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['help'],
    decision: 'triage',
    rules,
  });
  const page = await open(team.owner, `/decisions/triage?namespace=${team.namespace}`);
  const dialog = page.getByRole('dialog');

  await fill(page, 'Option 1', 'machines');
  await page.getByRole('alert').getByText('Binding help').waitFor();
  await press(page, 'Save, and stop a binding');
  await page.getByText('A binding is stopped').waitFor();
  await screenshots(page, 'binding-stopped');

  await succeeded(team.owner.put(path, { spec }));
  await page.getByRole('tab', { name: 'Versions' }).click();
  await page.getByText('A binding is stopped').waitFor({ state: 'detached' });
  await press(page, 'Restore v2');
  await dialog.getByText('Binding help').waitFor();
  await succeeded(team.owner.put(path, { spec: { ...spec, description: 'Saved meanwhile' } }));
  await press(dialog, 'Restore');
  await page.getByText('Someone saved a change in the meantime').waitFor();
  await dialog.waitFor({ state: 'detached' });

  await press(page, 'Delete triage');
  await dialog.getByText('Binding help').waitFor();
  expect(await dialog.getByRole('button', { name: 'Delete' }).isDisabled()).toBe(true);
  await press(page, 'Cancel');

  await page.getByRole('link', { name: 'Models' }).click();
  await press(page, `Delete ${team.model.name}`);
  await dialog.getByText('Decision triage').waitFor();
  await screenshots(page, 'delete-model');
});

it('lists what a departure stops, changes a role only on Save, and lets an admin name an Owner', async () => {
  const [owner, member] = [await verdict.user(), await verdict.user()];
  const team = await workbench(verdict, { owner, members: [[member, 'Maintainer']] });
  const model = await verdict.publishModel({ spec: { allowedUsersEnabled: true, allowedUsers: [member.name] } });
  await createResource(member, team.namespace, 'Decision', 'tied', { model: model.id, question: CHOICE });
  const page = await open(owner, `/settings?namespace=${team.namespace}`);

  await press(page, `Change the role of ${member.name}`);
  await choose(page, 'Role', 'Owner');
  await press(page, 'Cancel');
  await press(page, `Remove ${member.name}`);
  await page.getByRole('dialog').getByText('Decision tied').waitFor();
  await press(page, 'Cancel');

  const admin = await open(verdict.admin, '/admin/users');
  await press(admin, `Deactivate ${owner.name}`);
  await admin.getByText('This user is the only Owner of a team').waitFor();
  await press(admin, 'Cancel');
  await press(admin, `Deactivate ${member.name}`);
  await admin.getByRole('dialog').getByText('Decision tied').waitFor();
  await press(admin, 'Deactivate');
  await admin.getByRole('row', { name: `${member.name} User Deactivated` }).waitFor();

  await admin.getByRole('tab', { name: 'Team owners' }).click();
  await press(admin, 'Name an Owner');
  await fill(admin, 'Team', team.namespace);
  await admin.getByRole('combobox', { name: 'User name' }).fill('admin');
  await admin.keyboard.press('Enter');
  await admin.getByText('Saved').waitFor();
  await page.reload();
  await page.getByRole('row', { name: 'admin Owner' }).waitFor();
  await page.getByRole('row', { name: `${member.name} Deactivated Maintainer` }).waitFor();
});

it('keeps an author on the list of those who see a decision', async () => {
  const [author, other] = [await verdict.user(), await verdict.user()];
  const members = [author, other].map((member) => [member, 'Developer']);
  const team = await workbench(verdict, { members });
  const { path } = await team.decision('danger');
  const page = await open(author, `/decisions/danger?namespace=${team.namespace}`);
  await choose(page, 'Visible to', other.name);
  await page.keyboard.press('Escape');
  await press(page, 'Save');
  await page.getByText('Saved', { exact: true }).waitFor();
  expect((await succeeded(author.get(path))).spec.visibility).toEqual({ members: [other.name, author.name] });
});
