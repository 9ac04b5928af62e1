import { succeeded } from '../../support/client.js';
import { PASSWORD, useVerdict } from '../../support/verdict.js';
import { choose, screenshots, seriousViolations, settled, useBrowser } from './browser.js';

const verdict = useVerdict();
const { open, faults } = useBrowser(verdict);

it('signs in at a link, keeps its team over a reload, and signs out when the login ends', async () => {
  const user = await verdict.user();
  const team = await verdict.team(verdict.admin, [[user, 'Developer']]);
  const page = await open(null, `/playground?namespace=${team}`);
  const namespace = page.getByRole('combobox', { name: 'Namespace' });
  expect(await seriousViolations(page)).toEqual([]);
  await screenshots(page, 'sign-in');

  await page.getByLabel('User name').fill(user.name);
  await page.getByLabel('Password', { exact: true }).fill('not the password');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').waitFor();
  await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
  await page.keyboard.press('Enter');
  expect(await namespace.inputValue()).toBe(team);

  await choose(page, 'Namespace', 'Personal');
  await page.waitForURL('/playground?namespace=default');
  await page.getByRole('button', { name: '中文' }).click();
  await page.reload();
  await page.getByRole('heading', { name: '试验场' }).waitFor();
  await page.getByRole('button', { name: 'English' }).click();
  expect(await namespace.inputValue()).toBe('Personal');
  await screenshots(page, 'shell');

  await succeeded(verdict.admin.delete(`/api/admin/users/${user.id}`));
  await page.reload();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
});

it('says so when the server does not answer, and loads the page on another try', async () => {
  const page = await open(verdict.admin, '/settings/api-keys');
  await settled(page);
  await page.route('/api/groups**', (route) => route.abort());
  await page.reload();
  await page.getByText('The server did not answer').waitFor();

  await page.unrouteAll();
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('No API keys').waitFor();
  expect(faults.splice(0).filter((fault) => !fault.includes('net::ERR_FAILED'))).toEqual([]);
});

it('runs no inline script, and these tests would notice the attempt', async () => {
  const page = await open(verdict.admin, '/');
  await settled(page);
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' })),
  );

  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  await expect.poll(() => faults).toEqual([expect.stringContaining('Content Security Policy')]);
  faults.length = 0;
});
