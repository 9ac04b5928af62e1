import { succeeded } from '../../support/client.js';
import { trafficTeam, useReceiver } from '../../support/traffic.js';
import { CHOICE, useVerdict, YES_NO } from '../../support/verdict.js';
import { CATEGORY, edit, gatedTeam, gateSpec, readTheMessage, rule, YES } from '../../traffic/fixtures.js';
import { choose, useBrowser } from './browser.js';

const verdict = useVerdict();
const receiver = useReceiver();
const { open } = useBrowser(verdict);
beforeEach(() => verdict.provider.handle(readTheMessage));

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const link = (scope, name) => scope.getByRole('link', { name, exact: true });
const region = (scope, name) => scope.getByRole('region', { name, exact: true });
const row = (scope, name) => scope.getByRole('row', { name });
const openAt = (team, path, options?) =>
  open(team.owner, `${path}${path.includes('?') ? '&' : '?'}namespace=${team.namespace}`, options);

async function confirm(page, label) {
  await button(page.getByRole('dialog'), label).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

async function goTo(page, section) {
  await link(page.getByRole('navigation'), section).click();
}

it('opens on what needs attention, and leads to held messages and dead letters, dealt with singly and in bulk', async () => {
  const team = await gatedTeam(verdict, receiver);
  await (await openAt(team, '/')).waitForURL(/\/playground/);
  team.desk.answer(410);
  for (const text of ['Lost', 'Late', 'Later']) await team.say(text);
  team.desk.answer(200);
  await edit(team.owner, team.needsReply, { question: CHOICE });
  for (const text of ['First', 'Second', 'Third']) await team.say(text);

  const page = await openAt(team, '/');
  const attention = region(page, 'Needs attention');
  await attention.getByText('The binding gate cannot judge').waitFor();
  await attention.getByText('Messages held by gate: 3').waitFor();
  await region(page, 'Traffic').getByRole('heading', { name: 'Latency' }).waitFor();
  await region(page, 'Traffic').getByText('CostUnknown').waitFor();

  await link(attention, 'Review them').click();
  await row(page, /First.*Waits for a repair.*The binding needs review/).waitFor();
  await button(row(page, /First/), 'Release').click();
  await choose(page, 'Agents', 'desk');
  await page.keyboard.press('Tab');
  await confirm(page, 'Release');
  await row(page, /First/).waitFor({ state: 'detached' });
  await button(page, 'Dismiss all').click();
  await confirm(page, 'Dismiss all');
  await region(page, 'Waiting for a repair or an answer').getByText('Nothing is waiting').waitFor();
  await team.settled();
  expect(team.desk.texts.slice(3)).toEqual(['First']);

  await goTo(page, 'Overview');
  await link(attention, 'Resend or dismiss').click();
  await button(row(page, /Lost/), 'Dismiss the delivery to desk').click();
  await confirm(page, 'Dismiss');
  await button(row(page, /Later/), 'Send again to desk').dblclick();
  await row(page, /Later/).waitFor({ state: 'detached' });
  await team.settled();
  expect(team.desk.texts.slice(4)).toEqual(['Later']);
  await button(page, 'Send all again').click();
  await confirm(page, 'Send all again');
  await team.settled();
  expect(team.desk.texts.slice(4)).toEqual(['Later', 'Late']);

  await choose(page, 'Status', 'Delivered');
  await button(row(page, /First/), 'Send again to desk').click();
  await page.getByRole('dialog').getByText('will get it a second time').waitFor();
  await confirm(page, 'Cancel');
  await edit(team.owner, team.needsReply, { question: YES_NO });
  await goTo(page, 'Overview');
  await attention.getByText('Nothing needs attention').waitFor();
  expect(team.desk.texts).toHaveLength(6);
});

it('finds a message from an unlisted channel by its text, binds the channel, releases it and shows the reply', async () => {
  const team = await gatedTeam(verdict, receiver);
  await team.say('Help');
  await team.say('电梯坏了 in block C', { channel: 'C042' });

  const page = await openAt(team, '/routing/events');
  await page.getByRole('searchbox').fill('电梯');
  await link(page, 'Help').waitFor({ state: 'detached' });
  await link(page, '电梯坏了 in block C').click();
  await page.getByText('No binding covers C042').waitFor();
  expect(await button(page, 'Release').count()).toBe(0);
  await button(page, 'Bind this channel').click();
  await confirm(page, 'Add');
  await button(page, 'Release').click();
  await confirm(page, 'Release');

  await page.getByText('Released later').waitFor();
  expect(await button(page, 'Release').count()).toBe(0);
  await team.settled();
  const { id } = team.desk.received[1];
  await succeeded(team.desk.client.post(`/api/v1/deliveries/${id}/replies`, { text: 'On our way' }));
  await page.reload();
  await region(page, 'Deliveries and replies').getByText('On our way').waitFor();
  await region(page, 'Deliveries and replies').getByText('Accepted').waitFor();
});

it('says what happened: a missed threshold, an observed verdict, an outage, and a message that the model refused', async () => {
  const team = await gatedTeam(verdict, receiver, { rules: { when: { values: [true], threshold: 0.9004 } } });
  await team.create('Binding', 'watching', gateSpec('desk', { channels: ['watched'], mode: 'observe' }));
  await team.decision('category', { question: CATEGORY });
  await team.create('Binding', 'bot', {
    ...{ use: 'shared_bot', connector: 'chat', channels: ['bot'], decision: 'needs-reply', defaultAgent: 'desk' },
    rules: { list: [{ ...YES, then: { step: 'next' } }] },
    steps: { next: { decision: 'category', rules: { list: [rule({ billing: 0.5 }, { agent: 'desk' })] } } },
  });
  await team.say('Nearly');
  await team.say('chatter', { channel: 'watched' });
  await team.say('An outage');
  verdict.provider.handle((call) => {
    const { answers, model } = readTheMessage(call);
    for (const name of Object.keys(answers)) if (answers[name].type === 'choice') answers[name] = { type: 'refusal' };
    return { answers, model };
  });
  await team.say('Half answered', { channel: 'bot' });

  const page = await openAt(team, '/evaluations');
  await row(page, /chatter.*Skipped Observed only.*desk/).waitFor();
  await link(page, 'Nearly').click();
  await page.getByText('Rule 1: Yes is 90.0%, and needs at least 90.04%').waitFor();
  await page.goBack();
  await choose(page, 'Outcome', 'Unavailable');
  await link(page, 'Nearly').waitFor({ state: 'detached' });
  await row(page, /An outage.*Unavailable The provider failed desk/).waitFor();
  await link(page, 'Half answered').click();
  await page.getByText('Not counted: another step had no answer').waitFor();
  expect(await page.getByText('No rule matched').count()).toBe(0);

  await goTo(page, 'Decisions');
  await link(page, 'needs-reply').click();
  await page.getByRole('tab', { name: 'Use', exact: true }).click();
  await row(page, /chatter.*Skipped Observed only/).waitFor();
  await link(row(page, /The provider failed Unavailable/), 'An outage').click();
  await page.waitForURL(/routing\/events/);

  await edit(team.owner, { path: `${team.base}/bindings/bot` }, { defaultAgent: null });
  const { eventId } = await succeeded(team.send('Refused billing', { channel: 'bot' }));
  const chinese = await openAt(team, `/routing/events/${eventId}`, { locale: 'zh-CN' });
  await chinese.getByText('等待人工处理').waitFor();
  verdict.provider.handle(readTheMessage);
  await button(chinese, '重新判定').click();
  await confirm(chinese, '重新判定');
  await expect.poll(() => team.desk.texts).toContain('Refused billing');
});

it('makes a runtime binding, and a repository binding for all of an owner, and warns of what has no effect', async () => {
  const team = await trafficTeam(verdict, receiver);
  const specOf = async (name) => (await succeeded(team.owner.get(`${team.base}/bindings/${name}`))).spec;
  const textbox = (scope, name) => scope.getByRole('textbox', { name, exact: true });
  await team.agent('coder');
  await team.decision('hard');
  await team.create('Connector', 'github', { platform: 'github', secret: 'a secret' });

  const page = await openAt(team, '/new/binding?decision=hard');
  await page.getByRole('radio', { name: /^Runtime/ }).click();
  await textbox(page, 'Name').fill('brain');
  await choose(page, 'Agent', 'coder');
  await textbox(page.getByRole('group', { name: 'Rule 1' }), 'Model').fill('large');
  await textbox(page.getByRole('group', { name: 'Rule 1' }), 'Effort').fill('high');
  await textbox(page.getByRole('group', { name: 'Fallback' }), 'Model').fill('usual');
  await button(page, 'Create').click();
  await page.waitForURL(/bindings\/brain/);
  expect(await specOf('brain')).toEqual({
    ...{ use: 'runtime', agent: 'coder', decision: 'hard' },
    rules: {
      list: [{ when: { values: [true], threshold: 0.5 }, then: { model: 'large', effort: 'high' } }],
      fallback: { model: 'usual' },
    },
  });

  await page.goto('/new/binding?decision=hard');
  await page.getByRole('radio', { name: /^Repository/ }).click();
  await textbox(page, 'Name').fill('triage');
  await choose(page, 'Connector', 'github');
  await textbox(page, 'Repository').fill('acme/shop-*');
  await page.getByText('No repository matches acme/shop-*').waitFor();
  await textbox(page, 'Repository').fill('acme/*');
  await page.getByText('No repository matches').waitFor({ state: 'detached' });
  await choose(page, 'Events', 'Pull requests');
  await choose(page, 'Then', 'Deliver to coder');
  await choose(page, 'Otherwise', 'Deliver to every watcher');
  await button(page, 'Create').click();
  await page.waitForURL(/bindings\/triage/);
  expect(await specOf('triage')).toMatchObject({
    ...{ use: 'repository', connector: 'github', repository: 'acme/*', events: 'pull_requests' },
    rules: { list: [{ then: { agent: 'coder' } }], otherwise: 'all' },
  });

  await goTo(page, 'Routing');
  await page.getByRole('tab', { name: 'Agents' }).click();
  await button(page, 'Delete coder').click();
  for (const name of ['brain', 'triage']) await page.getByRole('dialog').getByText(name).waitFor();
});
