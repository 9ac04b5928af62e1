import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Chromium logs every refused request, and a test of a form's errors makes those on purpose. */
const REFUSED_CALL = /^Failed to load resource: the server responded with a status of 4\d\d/;

/**
 * One Chromium for the enclosing file. A test fails if any of its pages logs an error, breaks the
 * Content-Security-Policy, opens an alert or asks another host for anything.
 */
export function useBrowser(verdict) {
  let browser;
  const faults = [];

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM_BIN ?? '/usr/bin/chromium' });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser.close());

  /** Opens `path`, signed in as `user` unless that is null. `options` are Playwright's, such as `locale`. */
  async function open(user, path, options = {}) {
    const localStorage = user ? [{ name: 'verdict.token', value: user.token }] : [];
    const context = await browser.newContext({
      baseURL: verdict.url,
      viewport: { width: 1280, height: 860 },
      locale: 'en-US',
      reducedMotion: 'reduce',
      storageState: { cookies: [], origins: [{ origin: verdict.url, localStorage }] },
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const page = await context.newPage();
    // Chromium reports a violation of the policy as a console error.
    page.on('console', (message) => {
      const isRefusedCall = REFUSED_CALL.test(message.text()) && message.location().url.includes('/api/');
      if (message.type() === 'error' && !isRefusedCall) faults.push(`${message.text()} ${message.location().url}`);
    });
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('dialog', (dialog) => {
      if (dialog.type() !== 'beforeunload') faults.push(`A dialog opened: ${dialog.message()}`);
      void dialog.accept();
    });
    page.on('request', (request) => {
      if (new URL(request.url()).origin !== verdict.url) faults.push(`It asked for ${request.url()}`);
    });
    await page.goto(path);
    return page;
  }

  return { open, faults };
}

/** Waits until the page has its heading, and nothing on it is loading. */
export async function settled(page) {
  await page.locator('h1').waitFor();
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
}

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const fill = (scope, name, text) => scope.getByRole('textbox', { name, exact: true }).fill(text);

/** Picks an option of one of the component library's selects. */
export async function choose(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('listbox').getByRole('option', { name: option, exact: true }).click();
}

/** The text that describes an input, which includes its error. */
export function descriptionOf(input) {
  return input.evaluate((element) =>
    (element.getAttribute('aria-describedby') ?? '')
      .split(' ')
      .map((id) => document.getElementById(id)?.textContent)
      .join(' '),
  );
}

/** What axe finds serious or critical on the page as it stands, in the light theme and the dark. */
export async function seriousViolations(page) {
  await settled(page);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  const found = [];
  for (const colorScheme of ['dark', 'light']) {
    await useTheme(page, colorScheme);
    // Only colours differ between the themes.
    const options = {
      resultTypes: ['violations'],
      ...(colorScheme === 'dark' && { runOnly: ['color-contrast', 'link-in-text-block'] }),
    };
    const { violations } = await page.evaluate(
      (given) => window.axe.run(given).then((all) => ({ violations: all.violations })),
      options,
    );
    for (const { id, impact, nodes } of violations) {
      if (impact !== 'serious' && impact !== 'critical') continue;
      found.push(
        ...nodes.map(({ html, failureSummary }) => `${colorScheme} ${id}: ${html.slice(0, 200)} ${failureSummary}`),
      );
    }
  }
  return found;
}

/** If VERDICT_SCREENSHOTS names a folder, saves the page there: light, dark and narrow. */
export async function screenshots(page, name) {
  const folder = process.env.VERDICT_SCREENSHOTS;
  if (!folder) return;
  await settled(page);
  const wide = page.viewportSize();
  for (const [variant, colorScheme, size] of [
    ['dark', 'dark', wide],
    ['narrow', 'light', { width: 390, height: 860 }],
    ['light', 'light', wide],
  ]) {
    await page.setViewportSize(size);
    await useTheme(page, colorScheme);
    await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: join(folder, `${name}-${variant}.png`), fullPage: true });
  }
}

async function useTheme(page, colorScheme) {
  await page.emulateMedia({ colorScheme });
  await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
  // Half-way through a fade, any text has too little contrast.
  await page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  });
}
