import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { startExec } from '../clients/executor/exec-process.js';
import { succeeded } from '../support/client.js';
import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict();
const ANSWERS = {
  urgent: { type: 'noul', noul: 0.82 },
  team: { type: 'choice', choice: 'Billing', probabilities: { Billing: 0.9, Technical: 0.07, Sales: 0.03 } },
  severity: { type: 'score', score: 0.9, probabilities: { 0: 0.25, 1: 0.6, 2: 0.15 } },
};
let app;
let address;
let browser;
let page;
let pageErrors;
let models = [];

const picker = () => page.getByLabel('Model');
const button = (name) => page.getByRole('button', { name });
const options = () => picker().locator('option').allTextContents();
const notice = (words) => page.getByRole('alert').filter({ hasText: words }).waitFor();
const asked = () => verdict.provider.calls.map(({ body }) => body.model);

async function results() {
  await page.locator('section').first().waitFor();
  return page.locator('section strong').allTextContents();
}

async function addModel(name, displayName) {
  const model = await verdict.addModel(verdict.admin, { name, env: { model_id: `${name}-1` } });
  await succeeded(verdict.admin.put(model.path, { ...model.document, metadata: { name, displayName } }));
  models.push(model);
  return model;
}

async function open() {
  await page.goto(address);
  await picker().locator('option').first().waitFor({ state: 'attached' });
}

/** Saves a picture if VERDICT_SCREENSHOTS names a folder. */
async function screenshot(name) {
  const folder = process.env.VERDICT_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `smart-app-${name}.png`), fullPage: true });
}

beforeAll(async () => {
  const command = [
    '--manifest',
    'examples/smart-app/manifest.json',
    '--',
    process.execPath,
    'examples/smart-app/server.mjs',
  ];
  app = startExec(verdict, command, { APP_PORT: '0' });
  [address] = /http:\S+/.exec(await app.nextLine());
  browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim() });
});
afterAll(async () => {
  await browser?.close();
  app.child.kill();
  await app.ended;
});
beforeEach(async () => {
  verdict.provider.reply({ answers: ANSWERS });
  page = await browser.newPage({ viewport: { width: 720, height: 480 } });
  page.setDefaultTimeout(15_000);
  pageErrors = [];
  page.on('pageerror', (error) => pageErrors.push(error));
});
afterEach(async () => {
  await page.close();
  for (const { path } of models) await verdict.admin.delete(path);
  models = [];
  expect(pageErrors).toEqual([]);
});

it('keeps the picker and blocks sending while the catalog is empty', async () => {
  await open();
  await notice('no decision models');
  await screenshot('empty');
  expect([await picker().isVisible(), await button('Send').isDisabled()]).toEqual([true, true]);

  await addModel('jev', 'Jev');
  await button('Refresh').click();
  await button('Send').click();
  expect(await results()).toHaveLength(3);
});

it('shows display names as text, sends the chosen id, and remembers it', async () => {
  await addModel('jev', 'SystemOne 判定');
  const luna = await addModel('luna', '<b>Luna</b>');
  await open();
  expect(await options()).toEqual(['SystemOne 判定', '<b>Luna</b>']);

  await picker().selectOption({ label: '<b>Luna</b>' });
  const [sent] = await Promise.all([page.waitForRequest('**/api/decisions'), button('Send').click()]);
  expect(await results()).toEqual(['Yes', 'Billing', 'A problem with a workaround']);
  expect([sent.postDataJSON().model, asked()]).toEqual([luna.id, ['luna-1']]);
  await screenshot('answered');

  await open();
  expect(await picker().inputValue()).toBe(luna.id);
});

it('asks the user again when the model is gone, and never picks another itself', async () => {
  const jev = await addModel('jev', 'Jev');
  await addModel('luna', 'Luna');
  await open();
  await succeeded(verdict.admin.delete(jev.path));
  await button('Send').click();
  await notice('no longer available');
  await screenshot('model-gone');
  expect([await options(), await button('Send').isDisabled(), asked()]).toEqual([['Choose a model', 'Luna'], true, []]);

  await open();
  expect(await picker().inputValue()).toBe('');
  await picker().selectOption({ label: 'Luna' });
  await button('Send').click();
  await results();
  expect(asked()).toEqual(['luna-1']);
});

it('shows a refusal beside the other answers', async () => {
  await addModel('jev', 'Jev');
  verdict.provider.reply({ answers: { ...ANSWERS, urgent: { type: 'refusal' } } });
  await page.setViewportSize({ width: 380, height: 640 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await open();
  await button('Send').click();

  expect(await results()).toEqual(['The model declined to answer', 'Billing', 'A problem with a workaround']);
  await screenshot('refusal');
});

it('shows a failure, and lets the user try again', async () => {
  await addModel('jev', 'Jev');
  verdict.provider.reply({}, 429);
  await open();
  await button('Send').click();
  await notice('rate limited');
  await screenshot('failure');

  expect(await button('Send').isEnabled()).toBe(true);
});

it('takes no call that another site could make', async () => {
  const { id } = await addModel('jev', 'Jev');
  const body = JSON.stringify({ model: id, state: '', questions: { a: { type: 'noul', instructions: '?' } } });
  const form = await fetch(`${address}/api/decisions`, { method: 'POST', body });
  const [rebound] = await once(
    request(`${address}/api/catalog`, { headers: { host: 'site.example' } }).end(),
    'response',
  );

  expect([form.status, rebound.resume().statusCode, asked()]).toEqual([415, 403, []]);
});
