import { PASSWORD, PROVIDER_KEY, useVerdict } from '../../support/verdict.js';
import { choose, descriptionOf, fill, press, screenshots, seriousViolations, useBrowser } from './browser.js';

const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on' } });
const { open } = useBrowser(verdict);

it('goes from signing in to a first answer, a provider beside it, and a saved decision', async () => {
  const page = await open(null, '/');
  const button = (name) => page.getByRole('button', { name, exact: true });
  const answersOf = (model) => page.getByRole('region', { name: 'Answers' }).getByRole('group', { name: model });

  await page.getByLabel('User name').fill('admin');
  await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
  await page.keyboard.press('Enter');
  await button('Run').click();
  expect(await answersOf('embedded').getByRole('listitem').first().innerText()).toMatch(/^Billing\s+\d+\.\d%$/);
  expect(await seriousViolations(page)).toEqual([]);
  await screenshots(page, 'first-run');

  await page.getByRole('link', { name: 'Add a provider' }).click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('hosted');
  const baseUrl = page.getByLabel('Base URL');
  await baseUrl.fill(`${verdict.provider.url}/v1/decisions`);
  await page.getByLabel('API key').fill(PROVIDER_KEY);
  await button('Save').click();
  await page.locator('[aria-invalid=true]:focus').waitFor();
  expect(await descriptionOf(baseUrl)).toMatch(/systemone/);

  await baseUrl.fill(verdict.provider.url);
  await page.getByText(`${verdict.provider.url}/v1/systemone`).waitFor();
  await button('Test the connection').click();
  await page.getByText('The model answered a test question').waitFor();
  await screenshots(page, 'new-model');
  await button('Save').click();

  // An edit that leaves the key alone keeps it, though the page never gets it back.
  await page.getByRole('link', { name: 'hosted' }).click();
  expect(await page.getByLabel('API key').inputValue()).toBe('');
  await page.getByLabel('Display name').fill('Hosted');
  await button('Save').click();
  await page.waitForURL('/models');

  const team = { type: 'choice', choice: 'Sales', probabilities: { Billing: 0.2, Technical: 0.1, Sales: 0.7 } };
  verdict.provider.reply({ answers: { team, needs_reply: { type: 'refusal' } } });
  await page.getByRole('link', { name: 'Playground' }).click();
  await choose(page, 'Models', 'Hosted');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+Enter');
  await answersOf('Hosted').getByText('Refused').waitFor();
  await answersOf('embedded').getByRole('listitem').first().waitFor();
  expect((await answersOf('Hosted').getByRole('listitem').allInnerTexts()).map((text) => text.split(/\s+/))).toEqual([
    ['Sales', '70.0%'],
    ['Billing', '20.0%'],
    ['Technical', '10.0%'],
  ]);
  expect(verdict.provider.lastCall.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
  await screenshots(page, 'side-by-side');

  await button('Save as a decision').first().click();
  await button('Create').click();
  await page.waitForURL('/decisions/team');
  const { body } = await verdict.admin.get('/api/v1/namespaces/default/decisions/team');
  expect(body.spec.question).toEqual(verdict.provider.lastCall.body.questions.team);
});

it('says when the embedded model cut the text, and how to get that model back once it is deleted', async () => {
  const page = await open(await verdict.user(), '/playground');
  await fill(page, 'State', 'I was charged twice. '.repeat(2000));
  await press(page, 'Run');
  await page.getByText('The model read only the start of the text').first().waitFor();

  const admin = await open(verdict.admin, '/admin');
  await press(admin, 'Delete embedded');
  await admin.getByText('publish a model named embedded with the provider').waitFor();
  await press(admin, 'Delete');
  await admin.getByRole('link', { name: 'Publish a model' }).click();
  await fill(admin, 'Name', 'embedded');
  await choose(admin, 'Provider', 'The embedded model');
  await press(admin, 'Publish');
  await admin.getByRole('row', { name: /embedded.*Everyone/ }).waitFor();
});
