import { screenshots, seriousViolations, settled } from './browser.js';

// If it were read as markup it would make an element, and the policy's refusal of its handler would fail the test.
export const MARKUP = '<img src=x onerror=alert(1)></b>';
export const SEGMENT = encodeURIComponent(MARKUP);
export const LONG = 'customer_support_escalations_for_enterprise_accounts_in_europe_and_asia';

/**
 * Checks each page with axe and at a phone's width. Those of `addresses` must show `MARKUP` as text, and no table may
 * need scrolling sideways.
 */
export async function sweep(open, user, namespace, addresses, unnamed = {}) {
  const page = await open(user, `/models?namespace=${namespace}`, {
    locale: process.env.VERDICT_SCREENSHOT_LOCALE ?? 'en-US',
  });
  const wide = page.viewportSize();
  await settled(page);

  for (const [name, address] of Object.entries({ ...addresses, ...unnamed })) {
    await moveTo(page, address);
    if (name in addresses) await page.getByRole('main').getByText(MARKUP).filter({ visible: true }).first().waitFor();
    expect.soft(await seriousViolations(page), name).toEqual([]);
    expect(await page.locator('img[src=x]').count(), name).toBe(0);
    await screenshots(page, name);

    expect.soft(await tablesCutOff(page), name).toEqual([]);
    await page.setViewportSize({ width: 390, height: 800 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), { message: name }).toBe(390);
    expect.soft(await tablesCutOff(page), `${name}, on a phone`).toEqual([]);
    await page.setViewportSize(wide);
  }
}

function tablesCutOff(page) {
  return page
    .locator('table')
    .evaluateAll((all) =>
      all.filter((each) => each.offsetWidth > each.parentElement.clientWidth + 1).map((each) => each.ariaLabel),
    );
}

/** Within the running app, since loading it and axe again for each page would take most of the test's time. */
async function moveTo(page, address) {
  const follow = (to) => {
    history.pushState(null, '', to);
    dispatchEvent(new PopStateEvent('popstate'));
  };
  await page.evaluate(follow, '/nowhere');
  await page.locator('h1').waitFor({ state: 'detached' });
  await page.evaluate(follow, address);
}
