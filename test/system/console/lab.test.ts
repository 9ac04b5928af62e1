import { answerByText, csv, lab, times } from '../../lab/fixtures.js';
import { gateOn } from '../../lab/gate.js';
import { succeeded } from '../../support/client.js';
import { trafficTeam, useReceiver } from '../../support/traffic.js';
import { useVerdict, YES_NO } from '../../support/verdict.js';
import { choose, seriousViolations, useBrowser } from './browser.js';

const verdict = useVerdict();
const receiver = useReceiver();
const { open } = useBrowser(verdict);
const gate = gateOn(verdict, receiver);
beforeEach(() => verdict.provider.handle(answerByText));

const ROWS = [
  [120, '0.9 surely', 'yes'],
  [10, '0.6 perhaps', 'yes'],
  [30, '0.6 perhaps', 'no'],
  [20, '0.3 unlikely', 'no'],
  [20, '0.2 doubtful', 'no'],
  [100, '0.1 hardly', 'no'],
].flatMap(([count, text, label]) => times(count, (index) => [`${text} ${label} ${index}`, label]));

const buttonOn = (page) => (name) => page.getByRole('button', { name, exact: true });
const upload = (page, buffer) =>
  page.locator('input[type=file]').setInputFiles({ name: 'rows', mimeType: 'text/plain', buffer });
const addressIn = ({ namespace }, path) => `${path}${path.includes('?') ? '&' : '?'}namespace=${namespace}`;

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
  const button = buttonOn(page);
  await page.getByRole('link', { name: 'New dataset' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('risks');
  await upload(page, csv(['Message', 'At risk'], ...ROWS, [' ', 'no']));
  await page.getByText('no · 171').waitFor();
  await button('Create').click();
  await page.getByText('Row 302: the text is empty').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await upload(page, csv(['Message', 'At risk'], ...ROWS));
  await page.getByText('CSV, 300 rows').waitFor();
  await button('Create').click();

  await button('Run an experiment').click();
  await page.getByRole('row', { name: '300 300 Unknown' }).waitFor();
  await button('Start').click();
  await page.getByText('0 of 300 rows').waitFor();
  await button('Cancel the run').click();
  await page.getByText('Cancelled').waitFor();
  answer();
  await button('Resume').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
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
  expect(await page.getByRole('button', { name: /^Apply/ }).count()).toBe(0);
  await page.getByRole('textbox', { name: 'At least' }).fill('95');
  await button('Fit').click();
  await page.getByText('0.9 gives at least 95% precision').waitFor();
  expect(await handle.getAttribute('aria-valuetext')).toBe('0.9: Precision 100.0%, Recall 92.3%');
  await button('Apply 0.9').click();
  await expect.poll(threshold).toBe(0.9);
  for (const text of ['0.89', '0.9']) await team.say(text);
  expect(desk.texts).toEqual(['0.9']);
});

it('keeps a first line that is no header, maps labels, follows paths, and reports repeats', async () => {
  const team = await lab(verdict);
  const page = await open(team.owner, addressIn(team, '/lab/datasets/labels/rows'));
  const button = buttonOn(page);
  await button('Add rows').click();
  await upload(page, csv(['please subscribe to me', 'spam'], ['nice song', 'ham'], ['buy now', 'spam']));
  await page.getByText('CSV, 3 rows').waitFor();
  await choose(page, '“spam” means', 'Yes');
  await button('Add').click();
  await page.getByText('must be given for each word').waitFor();
  await choose(page, '“ham” means', 'No');
  await button('Add').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  const task = (text, ...labels) => ({ data: { text }, labels: labels.map((value) => ({ value })) });
  await button('Add rows').click();
  await upload(page, Buffer.from(JSON.stringify([task('Nice song', 'no', 'yes'), task('Still to be labelled', 'no')])));
  await page.getByRole('combobox', { name: 'Label column' }).fill('labels.1.value');
  await page.keyboard.press('Tab');
  await page.getByText('No label · 1').waitFor();
  await button('Add').click();
  await page.getByText(/Still to be labelled: 1. Repeats.*: 1. Repeats with another label: 1/).waitFor();
  expect((await team.get(`${team.path}/rows`)).items.map(({ label }) => label)).toEqual([
    'true',
    'false',
    'true',
    'true',
    '',
  ]);

  await page.getByRole('searchbox').fill('SONG');
  await expect.poll(() => page.getByRole('row').count()).toBe(3);
  await button('Yes').click();
  await page.getByRole('menuitem', { name: 'No' }).click();
  await expect.poll(() => button('No').count()).toBe(2);
});

it('labels from the random queue once for each gesture, and takes a label back', async () => {
  const team = await gate();
  await team.sayAll(['0.9 a', '0.5 b', '0.1 c']);
  const [first, second, third] = (await team.get(`${team.path}/random-queue`)).items.map(({ text }) => text);
  const rows = async () =>
    (await team.get(`${team.path}/rows`)).items.map(({ text, label, origin }) => [text, label, origin]);
  const page = await open(team.owner, addressIn(team, '/lab/datasets/labels/label'));
  const shows = (text) => page.getByRole('status').getByText(text).waitFor();

  await shows(first);
  expect(await page.getByText('The model answered').count()).toBe(0);
  await buttonOn(page)('Yes').dblclick();
  await shows(second);
  await expect.poll(rows).toEqual([[first, 'true', 'random']]);
  expect(await seriousViolations(page)).toEqual([]);
  await buttonOn(page)('Undo').click();
  await shows(first);
  expect(await rows()).toEqual([]);

  for (const key of 'npy') await page.keyboard.press(key);
  await page.getByText('Only what you passed is left: 1').waitFor();
  await expect
    .poll(async () => new Set(await rows()))
    .toEqual(
      new Set([
        [first, 'false', 'random'],
        [third, 'true', 'random'],
      ]),
    );
  await buttonOn(page)('Offer them again').click();
  await shows(second);
});

it('offers every row however many are passed, and has a key for a tenth option', async () => {
  const criteria = Object.fromEntries(times(10, (index) => [`option_${index + 1}`, null]));
  const question = { type: 'choice', instructions: 'Which?', criteria };
  const team = await lab(verdict, { decision: { question }, rows: times(202, (index) => [`Row ${index}.`, '']) });
  const [next, last] = (await team.get(`${team.path}/rows?unlabelled=true&limit=200&page=2`)).items;
  const page = await open(team.owner, addressIn(team, '/lab/datasets/labels/label'));
  const shows = (text) => page.getByRole('status').getByText(text).waitFor();

  await shows('Row');
  for (const key of 'p'.repeat(200)) await page.keyboard.press(key);
  await shows(next.text);
  await page.keyboard.press('0');
  await shows(last.text);
  await expect
    .poll(async () => (await team.get(`${team.path}/rows?search=${next.text}`)).items[0].label)
    .toBe('option_10');
});

it('imports recorded answers, and applies a fit only as it was shown', async () => {
  const rows = times(60, (index) => [`${(99 - index) / 100} row`, 'yes']);
  const team = await gate({ rows });
  const page = await open(team.owner, addressIn(team, '/lab/datasets/labels'));
  const button = buttonOn(page);
  await page.getByRole('link', { name: 'Import answers' }).click();
  await page.getByRole('textbox', { name: 'Model that answered' }).fill('jev-latest');
  await upload(page, csv(['Message', 'p'], ...rows.map(([text]) => [text, Number.parseFloat(text)])));
  await page.getByText('CSV, 60 rows').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await button('Import').click();

  await page.getByRole('tab', { name: 'Threshold' }).click();
  const target = page.getByRole('textbox', { name: 'At least' });
  await target.fill('80');
  await button('Fit').click();
  await page.getByText('gives at least 80% recall').waitFor();
  for (const { id } of (await team.get(`${team.path}/rows?page=6&limit=10`)).items) {
    await succeeded(team.owner.put(`${team.path}/rows/${id}`, { label: 'no' }));
  }
  const apply = page.getByRole('button', { name: /^Apply 0/ });
  await apply.click();
  await page.getByText('The rows have changed since this fit').waitFor();
  expect((await team.get(team.binding)).metadata.resourceVersion).toBe('1');

  expect(await target.inputValue()).toBe('80%');
  const [experiment] = (await team.get(`${team.base}/experiments`)).items;
  const { threshold } = await succeeded(
    team.owner.post(`${team.base}/experiments/${experiment.id}/threshold`, { recall: 0.8 }),
  );
  await button('Fit').click();
  await button(`Apply ${threshold}`).click();
  await expect.poll(async () => (await team.get(team.binding)).spec.rules.when.threshold).toBe(threshold);
  expect(verdict.provider.calls).toEqual([]);
});

it('says in Chinese that a run has failed and why, and that there is nothing to compare', async () => {
  const team = await lab(verdict, { rows: [['down', 'no']] });
  await team.run();
  const { id } = await team.run();
  const page = await open(team.owner, addressIn(team, `/lab/experiments/${id}/compare`), { locale: 'zh-CN' });
  for (const text of ['已失败', /运行失败 · .+/, '没有可对比的内容']) await page.getByText(text).waitFor();
});

it('starts a shadow, shows what it tests and where it differs, and adopts it, while drift refreshes', async () => {
  const team = await gate({ rows: ROWS.slice(0, 40) });
  await succeeded(team.apply({ recall: 0.8 }));
  const candidate = await verdict.addModel(team.owner, { namespace: team.namespace, env: { model_id: 'always-yes' } });
  verdict.provider.handle((call, response) =>
    answerByText(call, response, call.body.model === 'always-yes' ? { read: () => 1 } : {}),
  );
  const page = await open(team.owner, addressIn(team, '/lab/live/gate'));
  const button = buttonOn(page);
  await page.getByText('Nothing flagged').waitFor();

  await button('Start a shadow').click();
  await choose(page, 'Model', candidate.name);
  await button('Start').click();
  await page.getByRole('group', { name: 'Candidate' }).getByText(`+ ${candidate.name}`).waitFor();
  await team.sayAll(['0.1 overlooked']);
  await page.getByRole('row', { name: /0.1 overlooked.*desk/ }).waitFor();
  expect(await seriousViolations(page)).toEqual([]);

  await button('Adopt').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Adopt' }).click();
  await page.getByText('No shadow is running').waitFor();
  await team.sayAll(['0.1 now seen']);
  expect(team.desk.texts).toEqual(['0.1 now seen']);

  await team.editDecision({ question: { ...YES_NO, instructions: 'Is it safe?' } });
  await page.getByText('Question changed').waitFor();
});

it('lets a Reporter replay, and page through every difference of an edit', async () => {
  const reporter = await verdict.user();
  const team = await gate({ members: [[reporter, 'Reporter']] });
  await team.sayAll(times(12, (index) => `0.6 message ${index}.`));
  const replayAs = async (user, edit?) => {
    const page = await open(user, addressIn(team, '/routing/bindings/gate'));
    await edit?.(page);
    await buttonOn(page)('Replay').click();
    return page.getByRole('region', { name: 'Replay' });
  };
  await (await replayAs(reporter)).getByText('Unchanged12').waitFor();

  const replay = await replayAs(team.owner, (page) => page.getByRole('slider').press('End'));
  await replay.getByRole('button', { name: 'Page 2' }).click();
  await replay.getByRole('link', { name: '0.6 message 0.' }).waitFor();
});
