import { answerByText } from '../../lab/fixtures.js';
import { succeeded } from '../../support/client.js';
import { HOOK_SECRET, sendMessage, trafficTeam, useReceiver } from '../../support/traffic.js';
import { CHOICE, SCORE, useVerdict } from '../../support/verdict.js';
import { namespacePath } from '../../support/workbench.js';
import { choose, descriptionOf, seriousViolations, useBrowser } from './browser.js';

const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on' } });
const receiver = useReceiver();
const { open } = useBrowser(verdict);
beforeEach(() => verdict.provider.handle(answerByText));

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const textbox = (scope, name) => scope.getByRole('textbox', { name, exact: true });
const group = (scope, name) => scope.getByRole('group', { name, exact: true });

it('goes from a starter to a binding to a delivered message, then releases and labels a skipped one', async () => {
  const desk = receiver.endpoint();
  const base = namespacePath('default');
  const page = await open(verdict.admin, '/decisions');
  const dialog = page.getByRole('dialog');
  await button(page.getByRole('article', { name: 'Needs reply' }), 'Use this starter').click();
  await page.getByRole('tab', { name: 'Use', exact: true }).click();
  await page.getByRole('link', { name: 'Create a binding' }).click();
  await textbox(page, 'Name').fill('help');

  await button(page, 'New connector').click();
  await textbox(dialog, 'Name').fill('chat');
  await choose(page, 'Platform', 'Generic chat');
  await textbox(dialog, 'Signing secret').fill(HOOK_SECRET);
  await button(dialog, 'Create').click();
  await dialog.getByText(`${verdict.url}/api/v1/hooks/`).waitFor();
  await button(dialog, 'Done').click();
  await button(page, 'New agent').click();
  await textbox(dialog, 'Name').fill('desk');
  await textbox(dialog, 'Webhook address').fill(desk.url);
  await button(dialog, 'Create').click();
  await button(dialog, 'Done').click();
  await dialog.waitFor({ state: 'detached' });

  await button(page, 'Create').click();
  expect(await descriptionOf(page.locator('[aria-invalid=true]:focus'))).toContain('at least one channel');
  await page.keyboard.type('help');
  await page.keyboard.press('Enter');
  // On a busy machine the embedded model can take longer to start than a try waits for it.
  const ask = () => succeeded(verdict.admin.post(`${base}/decisions/needs-reply/try`, { sample: { text: 'Hello?' } }));
  await expect.poll(async () => (await ask()).status, { timeout: 60_000 }).toBe('answered');
  await textbox(page, 'Message').fill('How do I reset my password?');
  await button(page, 'Try').click();
  await page.getByText('Matched in the try').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await button(page, 'Create').click();
  await page.waitForURL('/routing/bindings/help');
  expect(desk.texts).toEqual([]);

  const connector = await succeeded(verdict.admin.get(`${base}/connectors/chat`));
  const [asking, thanking] = ['Where do I find my invoices?', 'Thanks, that fixed it!'];
  for (const text of [asking, thanking]) await succeeded(sendMessage(connector, { text }));
  await expect.poll(async () => (await verdict.admin.get(`${base}/events?status=settled`)).body.items).toHaveLength(2);
  await page.getByRole('main').getByRole('link', { name: 'Evaluations' }).click();
  await page.getByRole('link', { name: asking }).click();
  await group(page, 'desk').getByText('Delivered').waitFor();
  expect(desk.texts).toEqual([asking]);

  await page.goBack();
  await choose(page, 'Outcome', 'Skipped');
  await page.getByRole('link', { name: asking }).waitFor({ state: 'detached' });
  await page.getByRole('link', { name: thanking }).click();
  await button(page, 'No').waitFor();
  await page.keyboard.press('y');
  await page.getByRole('button', { name: 'Yes', pressed: true }).waitFor();
  expect((await verdict.admin.get(`${base}/datasets/needs-reply/rows`)).body.items).toMatchObject([
    { text: thanking, label: 'true' },
  ]);
  await button(page, 'Release').click();
  await button(dialog, 'Release').click();
  await expect.poll(() => desk.texts).toEqual([asking, thanking]);
});

it('shows why an edit needs review, and repairs it with a further step that it replays first', async () => {
  const reporter = await verdict.user();
  const team = await trafficTeam(verdict, receiver, { members: [[reporter, 'Reporter']] });
  await team.decision('who', { question: CHOICE });
  await team.decision('urgency', { question: SCORE });
  const [fitter, oncall] = [await team.agent('fitter'), await team.agent('oncall')];
  const { path } = await team.create('Binding', 'bot', {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['help'],
    decision: 'who',
    rules: { list: [{ when: { thresholds: { repair: 0.6 } }, then: { agent: 'fitter' } }] },
  });
  await team.say('0.7 the lift');

  const page = await open(team.owner, `/decisions/who?namespace=${team.namespace}`);
  await textbox(page, 'Option 1').fill('machines');
  await button(page, 'Save, and stop a binding').click();
  await page.getByText('Saved').first().waitFor();
  await page.getByRole('navigation').getByRole('link', { name: 'Routing' }).click();
  await page
    .getByRole('row', { name: /Needs review/ })
    .getByRole('link', { name: 'bot' })
    .click();
  const option = page.getByRole('combobox', { name: 'Option' });
  expect(await descriptionOf(option)).toBe('The decision no longer has this option');
  expect(await seriousViolations(page)).toEqual([]);
  await team.say('0.9 the door');
  await page.getByText('1 message is held').waitFor();

  await choose(page, 'Option', 'machines');
  await button(page, 'Save').click();
  await page.getByText('Ready', { exact: true }).waitFor();
  await expect.poll(() => fitter.texts).toHaveLength(2);
  await team.say('0.65 the gate');
  expect(fitter.texts).toEqual(['0.7 the lift', '0.9 the door', '0.65 the gate']);

  await page.getByRole('slider', { name: 'Minimum of machines' }).focus();
  for (let press = 0; press < 6; press++) await page.keyboard.press('ArrowRight');
  await button(page, 'Replay').click();
  await page.getByRole('region', { name: 'Replay' }).getByRole('link', { name: '0.65 the gate' }).waitFor();

  await choose(page, 'Then', 'Ask another decision…');
  await choose(page, 'Decision of step 2', 'urgency');
  const second = group(page, 'Step 2');
  await textbox(second, 'Score from').fill('0.8');
  await second.getByRole('combobox', { name: 'Then' }).click();
  await page.getByRole('option', { name: 'Deliver to oncall' }).click();
  await button(second, 'Add a rule').click();
  await textbox(group(second, 'Rule 2'), 'Score up to').fill('1');
  await second.getByText('This overlaps an earlier rule').waitFor();
  await button(second, 'Remove rule 2').click();
  await button(page, 'Save').click();
  await page.getByText('Unsaved changes').waitFor({ state: 'detached' });
  expect((await team.owner.get(path)).body.spec).toMatchObject({
    rules: { list: [{ when: { thresholds: { machines: 0.66 } }, then: { step: 'step-2' } }] },
    steps: { 'step-2': { decision: 'urgency', rules: { list: [{ when: { min: 0.8, max: 2 } }] } } },
  });
  await team.say('0.9 the boiler');
  expect(oncall.texts).toEqual(['0.9 the boiler']);

  await page.goto('/new/binding?decision=who');
  await textbox(page, 'Name').fill('rival');
  await choose(page, 'Connector', 'chat');
  await choose(page, 'Default agent', 'fitter');
  await page.getByLabel('Channels').first().fill('help');
  await page.keyboard.press('Enter');
  await button(page, 'Create').click();
  expect(await descriptionOf(page.locator('[data-path=channels][aria-invalid=true]'))).toContain(
    "'bot' already covers",
  );

  const read = await open(reporter, `/routing/bindings/bot?namespace=${team.namespace}`);
  expect(await textbox(read, 'Score from').isDisabled()).toBe(true);
  expect(
    await read
      .getByRole('main')
      .getByRole('button', { name: /Save|Delete|New|rule|shadow/ })
      .count(),
  ).toBe(0);
});
