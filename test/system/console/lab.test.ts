import { answerByText, csv, times } from '../../lab/fixtures.js';
import { trafficTeam, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { choose, seriousViolations, useBrowser } from './browser.js';

const verdict = useVerdict();
const receiver = useReceiver();
const { open } = useBrowser(verdict);

const ROWS = [
  [120, '0.9 surely', 'yes'],
  [10, '0.6 perhaps', 'yes'],
  [30, '0.6 perhaps', 'no'],
  [20, '0.3 unlikely', 'no'],
  [20, '0.2 doubtful', 'no'],
  [100, '0.1 hardly', 'no'],
].flatMap(([count, ...row]) => times(count, () => row));

const file = (rows) => ({ name: 'risk.csv', mimeType: 'text/csv', buffer: csv(['Message', 'At risk'], ...rows) });

it('goes from an upload, over a cancelled run, to a dragged and a fitted threshold that live messages meet', async () => {
  const team = await trafficTeam(verdict, receiver);
  await team.decision('risk');
  const desk = await team.agent('desk');
  const { path } = await team.create('Binding', 'gate', {
    use: 'channel',
    connector: 'chat',
    channels: ['help'],
    agent: 'desk',
    decision: 'risk',
    rules: { when: { values: [true] } },
  });
  const threshold = async () => (await team.owner.get(path)).body.spec.rules.when.threshold;
  let answer;
  const allowed = new Promise((resolve) => (answer = resolve));
  verdict.provider.handle(async (call, response) => (await allowed, answerByText(call, response)));

  const page = await open(team.owner, `/lab?namespace=${team.namespace}`);
  const button = (name) => page.getByRole('button', { name, exact: true });
  await page.getByRole('link', { name: 'New dataset' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('risks');
  await page.locator('input[type=file]').setInputFiles(file([...ROWS, ['0.5 odd', 'maybe']]));
  await page.getByText('maybe · 1').waitFor();
  await button('Create').click();
  await page.getByText("Row 302: the label 'maybe' is unknown").waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await page.locator('input[type=file]').setInputFiles(file(ROWS));
  await page.getByText('CSV, 300 rows').waitFor();
  await button('Create').click();

  await button('Run an experiment').click();
  await page.getByRole('row', { name: '300 5 Unknown' }).waitFor();
  await button('Start').click();
  await page.getByText('0 of 300 rows').waitFor();
  await button('Cancel the run').click();
  await page.getByText('Cancelled').waitFor();
  answer();
  await button('Resume').click();
  await page.getByText('Completed').waitFor();
  await page.getByRole('row', { name: 'No 30 140 82.4%' }).waitFor();
  const downloading = page.waitForEvent('download');
  await button('Export CSV').click();
  expect(await (await downloading).failure()).toBeNull();

  await page.getByRole('tab', { name: 'Threshold' }).click();
  const handle = page.getByRole('slider', { name: 'Threshold' });
  await button('Apply 0.9').waitFor();
  await handle.hover();
  await page.mouse.down();
  const { x, y } = await handle.boundingBox();
  await page.mouse.move(x + 80, y + 350, { steps: 3 });
  await page.mouse.up();
  await button('Apply 0.1').waitFor();
  await page.keyboard.press('ArrowLeft');
  await button('Apply 0.2').click();
  await expect.poll(threshold).toBe(0.2);

  await choose(page, 'Keep', 'Precision');
  await page.getByRole('textbox', { name: 'At least' }).fill('99.9');
  await button('Fit').click();
  await page.getByText('too few labels').waitFor();
  await page.getByRole('textbox', { name: 'At least' }).fill('95');
  await button('Fit').click();
  await page.getByText('0.9 gives at least 95% precision').waitFor();
  expect(await handle.getAttribute('aria-valuetext')).toBe('0.9: Precision 100.0%, Recall 92.3%');
  await button('Apply 0.9').click();
  await expect.poll(threshold).toBe(0.9);
  for (const text of ['0.89', '0.9', '0.55']) await team.say(text);
  expect(desk.texts).toEqual(['0.9']);

  await page.getByRole('link', { name: 'risks' }).click();
  await page.getByRole('tab', { name: 'Label' }).click();
  await page.getByRole('status').getByText('0.55').waitFor();
  for (const key of 'npy') await page.keyboard.press(key);
  await expect
    .poll(async () =>
      (await team.list('datasets/risks/rows?page=4&limit=100')).map(({ text, label }) => `${text} ${label}`).sort(),
    )
    .toEqual(['0.55 false', '0.9 true']);
});
