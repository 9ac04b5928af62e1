import { succeeded } from '../../support/client.js';
import { SCORE, useVerdict } from '../../support/verdict.js';
import { workbench } from '../../support/workbench.js';
import { choose, fill, press, useBrowser } from './browser.js';

const verdict = useVerdict();
const { open } = useBrowser(verdict);

it('follows a promotion, a deleted decision and a removal from the team, with no reload', async () => {
  const member = await verdict.user();
  const team = await workbench(verdict, { members: [[member, 'Reporter']] });
  const membership = `/api/groups/${team.namespace}/members/${member.id}`;
  const { path } = await team.decision('gone');
  await team.decision('secret-plan');
  const page = await open(member, `/decisions/gone?namespace=${team.namespace}`);
  const go = (name) => page.getByRole('navigation').getByRole('link', { name }).click();

  await page.getByLabel('Instructions').waitFor();
  await succeeded(team.owner.delete(path));
  await page.getByText('It has been deleted, or you may not see it').waitFor();
  expect(await page.getByLabel('Instructions').count()).toBe(0);

  await succeeded(team.owner.put(membership, { role: 'Maintainer' }));
  await go('Decisions');
  await page.getByText(`Your role in ${team.namespace} is now Maintainer`).waitFor();
  await page.getByRole('link', { name: 'New decision' }).waitFor();
  await page.getByRole('link', { name: 'secret-plan' }).waitFor();

  await succeeded(team.owner.delete(membership));
  await go('Decisions');
  await page.getByText(`You are no longer a member of ${team.namespace}`).waitFor();
  expect(await page.getByRole('combobox', { name: 'Namespace' }).inputValue()).toBe('Personal');
  expect(await page.getByText('secret-plan').count()).toBe(0);
});

it("shows a teammate's save in an untouched editor, and marks it current", async () => {
  const team = await workbench(verdict);
  const { path, spec } = await team.decision('danger');
  const page = await open(team.owner, `/decisions/danger?namespace=${team.namespace}`);
  await page.getByLabel('Instructions').waitFor();
  await succeeded(team.owner.put(path, { spec: { ...spec, question: SCORE } }));

  await page.getByRole('tab', { name: 'Versions' }).click();
  await page.getByRole('row', { name: /^2 Current/ }).waitFor();
  await page.getByRole('tab', { name: 'Editor' }).click();
  expect(await page.getByLabel('Instructions').inputValue()).toBe(SCORE.instructions);
});

it('marks answers to an older text, undoes a reset, and says when a model was withdrawn', async () => {
  const user = await verdict.user();
  await verdict.addModel(user, { name: 'first' });
  const second = await verdict.addModel(user, { name: 'second' });
  const page = await open(user, '/playground');
  await choose(page, 'Models', 'second');
  await page.keyboard.press('Escape');
  await press(page, 'Run');
  await page.getByRole('group', { name: 'second' }).getByRole('listitem').first().waitFor();

  await fill(page, 'State', 'My own text');
  await page.getByText('The input has changed since these answers').waitFor();
  await press(page, 'Reset to the example');
  await press(page, 'Undo the reset');
  expect(await page.getByRole('textbox', { name: 'State' }).inputValue()).toBe('My own text');

  await succeeded(user.delete(second.path));
  await press(page, 'Run');
  await page.getByText('it was taken off the list').waitFor();
  await page.getByRole('group', { name: 'first' }).getByRole('listitem').first().waitFor();
});
