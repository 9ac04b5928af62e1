import { asApp, requestIdOf, teamWithApps } from '../../gateway/apps/fixtures.js';
import { succeeded } from '../../support/client.js';
import { CHOICE, useVerdict, YES_NO } from '../../support/verdict.js';
import { choose, descriptionOf, fill, press, screenshots, useBrowser } from './browser.js';
import { MARKUP, sweep } from './sweep.js';

const verdict = useVerdict();
const { open } = useBrowser(verdict);

const LONG = 'customer_support_escalations_for_enterprise_accounts_in_europe_and_asia';

it('goes from a new App, over its calls and a found question, to a checked threshold and a renewed token', async () => {
  const team = await teamWithApps(verdict);
  const page = await open(team.owner, `/apps?namespace=${team.namespace}`);
  const dialog = page.getByRole('dialog');
  await press(page, 'New App');
  await fill(dialog, 'Name', 'filter');
  await fill(dialog, 'Budget in dollars', '1,000');
  await fill(dialog, 'Calls that keep their text', '100');
  await press(dialog, 'Create');
  await expect
    .poll(() => descriptionOf(dialog.getByRole('textbox', { name: 'Budget in dollars' })))
    .toContain('Would limit nothing');
  await choose(page, 'Models', `${team.priced.name} · Public`);
  await dialog.getByRole('textbox', { name: 'Name' }).click();
  await screenshots(page, 'app-form');
  await press(dialog, 'Create');
  const token = await dialog.getByText(/^vapp_/).textContent();
  await press(dialog, 'Done');

  const app = asApp(verdict.url, token, team.priced.name);
  const ids = [];
  for (const state of ['First', 'Second']) ids.push(requestIdOf(await app.ask(undefined, { state })));
  await page.getByRole('tab', { name: 'Calls' }).click();
  await page.getByRole('searchbox').fill(ids[0]);
  await page.getByText('First', { exact: true }).waitFor();
  await page.getByRole('button', { name: 'No', exact: true }).dblclick();
  await page.getByText('admin says that it is No.').waitFor();

  await page.getByRole('main').getByRole('link', { name: 'Calls' }).click();
  await page.getByRole('tab', { name: 'Questions' }).click();
  await page.getByRole('link', { name: 'risk' }).click();
  await page.getByText('1 (reported as wrong: 1)').waitFor();
  await press(page, 'Save as a decision');
  await dialog.getByRole('button', { name: 'Save', exact: true }).dblclick();
  await page.getByText('Saved. Rows to label: 2').waitFor();

  for (const [index, { id }] of (await team.read('datasets/risk/rows')).items.entries()) {
    await succeeded(team.owner.put(`${team.base}/datasets/risk/rows/${id}`, { label: index === 0 }));
  }
  await page.getByRole('link', { name: /^Experiment/ }).click();
  await page.getByRole('tab', { name: 'Threshold' }).click();
  const check = page.getByRole('region', { name: 'Check the threshold that you use' });
  await check.getByRole('textbox').fill('0.8');
  await press(check, 'Check');
  await check.getByText('95% CI 1.3%–98.7%').waitFor();
  await screenshots(page, 'checked-threshold');

  await page.getByRole('link', { name: 'Apps' }).click();
  await page.getByText('$0.002 of $1,000.00').waitFor();
  await press(page, 'Renew the token of filter');
  await press(dialog, 'Renew');
  expect(await dialog.getByText(/^vapp_/).textContent()).not.toBe(token);
  await page.getByText('Its old token works until').waitFor();
  await succeeded(app.ask());
});

it('starts a personal decision on no model of a team that somebody else has added the user to', async () => {
  const [user, other] = [await verdict.user(), await verdict.user()];
  await verdict.publishModel({ name: 'a-paid-one', spec: { price: { input: 1 } } });
  await verdict.addModel(other, { namespace: await verdict.team(other, [[user, 'Developer']]), name: 'Lent' });
  const page = await open(user, '/new/starter');
  await expect.poll(() => page.getByRole('combobox', { name: 'Model', exact: true }).inputValue()).toBe('a-paid-one');
});

it("shows markup as text on Apps' pages, which fit a phone with long names and ten options", async () => {
  const team = await teamWithApps(verdict);
  const spec = { description: MARKUP, keepText: 1, budget: { dollars: 5, calls: 3 } };
  const [app, spent] = [
    await team.app(spec, { name: LONG }),
    await team.app({ ...spec, budget: { calls: 0 } }, { name: MARKUP }),
  ];
  const criteria = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`${LONG.slice(0, 40)}${index}`, null]));
  const questions = {
    [LONG]: { ...CHOICE, instructions: MARKUP, criteria },
    [MARKUP]: YES_NO,
    third: { ...YES_NO, instructions: LONG },
  };
  const id = requestIdOf(await app.ask(team.priced.name, { state: MARKUP, questions, metadata: { [LONG]: MARKUP } }));
  await succeeded(app.post('/v1/feedback', { request_id: id, question: MARKUP, label: false }));
  await succeeded(app.ask(undefined, { questions }));
  await spent.ask();
  await succeeded(spent.save({ budget: { calls: 1 } }));
  await succeeded(spent.ask());
  await succeeded(team.owner.delete(team.model.path));
  const [options, yesNo] = (await team.read(`questions?app=${LONG}`)).items;

  const addresses = {
    apps: '/apps',
    calls: '/apps/calls',
    call: `/apps/calls/${id}`,
    questions: '/apps/questions',
    'question-options': `/apps/questions/${options.id}`,
    'question-yes-no': `/apps/questions/${yesNo.id}?by=hour`,
    costs: '/admin/costs',
  };
  await sweep(open, team.owner, team.namespace, addresses, {}, { tablesFit: true });
});
