import { answerByText, labelled, times } from '../../lab/fixtures.js';
import { succeeded } from '../../support/client.js';
import { eventually, trafficTeam, useReceiver } from '../../support/traffic.js';
import { CHOICE, SCORE, useVerdict } from '../../support/verdict.js';
import { useBrowser } from './browser.js';
import { LONG, MARKUP, SEGMENT, sweep } from './sweep.js';

const verdict = useVerdict();
const receiver = useReceiver();
const { open } = useBrowser(verdict);

/** A team with traffic, a failed delivery, experiments and a shadow, in which every name, message and label is markup. */
async function busyTeamOfMarkup() {
  verdict.provider.handle(answerByText);
  const team = await trafficTeam(verdict, receiver);
  const { owner, base, create } = team;
  const criteria = { [MARKUP]: MARKUP, other: null };
  await team.decision(MARKUP, { question: { ...CHOICE, instructions: MARKUP, criteria } });
  await team.decision('effort', { question: { ...SCORE, criteria: [MARKUP, 'Some', 'Much'] } });
  await create('Connector', MARKUP, { platform: 'github', secret: 'a secret' });
  await create('Daemon', MARKUP, { description: MARKUP });
  await create('Agent', 'fixer', { daemon: MARKUP });
  (await team.agent(MARKUP, { description: MARKUP })).answer(410);

  const rulesFrom = (minimum, agent = MARKUP) => ({
    list: [{ when: { thresholds: { [MARKUP]: minimum } }, then: { agent } }],
  });
  const chain = { decision: MARKUP, rules: rulesFrom(0.5) };
  const bot = await create('Binding', MARKUP, {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['help', MARKUP],
    ...chain,
  });
  const watched = { connector: MARKUP, repository: 'acme/shop', events: 'issues' };
  await create('Binding', 'issues', { use: 'repository', ...watched, ...chain, rules: rulesFrom(0.5, 'fixer') });
  const runtime = { list: [{ when: { min: 0, max: 1 }, then: { model: MARKUP } }], fallback: MARKUP };
  await create('Binding', 'runtime', { use: 'runtime', agent: 'fixer', decision: 'effort', rules: runtime });
  await succeeded(owner.put(`${bot.path}/shadow`, { rules: rulesFrom(0.95) }));
  const evaluation = await team.say(`0.9 ${MARKUP}`, { sender: { id: MARKUP } });

  const stopped = await team.agent('gone');
  const gate = { use: 'channel', connector: 'chat', channels: ['held'], agent: 'gone', decision: MARKUP };
  await create('Binding', `${MARKUP}2`, { ...gate, rules: { when: { thresholds: { other: 0.5 } } } });
  await succeeded(owner.delete(stopped.path));
  await team.say(MARKUP, { channel: 'held' });

  const dataset = await create('Dataset', MARKUP, { decision: MARKUP, description: MARKUP });
  await team.decision(LONG);
  await create('Dataset', LONG, { decision: LONG });
  const rows = times(4, (index) => [`0.${2 * index + 2} ${MARKUP}`, index % 2 ? MARKUP : 'other']);
  await succeeded(owner.post(`${dataset.path}/rows`, labelled(rows)));
  const other = await verdict.addModel(owner, { namespace: team.namespace, name: MARKUP });
  const started = await succeeded(
    owner.post(`${base}/experiments`, { dataset: MARKUP, models: [team.model.id, other.id] }),
  );
  await eventually(async () =>
    expect((await team.list('experiments')).map(({ state }) => state)).toEqual(['completed', 'completed']),
  );
  return { ...team, evaluation: evaluation.id, event: evaluation.eventId, experiment: started.items[1].id };
}

it('shows markup as text on each page of routing, evaluations and the lab, with no serious violation', async () => {
  const { owner, namespace, evaluation, event, experiment } = await busyTeamOfMarkup();
  const addresses = {
    overview: '/overview',
    bindings: '/routing',
    'shared-bot': `/routing/bindings/${SEGMENT}`,
    repository: '/routing/bindings/issues',
    runtime: '/routing/bindings/runtime',
    connectors: '/routing/connectors',
    agents: '/routing/agents',
    events: '/routing/events',
    story: `/routing/events/${event}`,
    held: '/routing/held',
    deliveries: '/routing/deliveries?status=dead',
    evaluations: '/evaluations',
    evaluation: `/evaluations/${evaluation}`,
    datasets: '/lab',
    experiments: `/lab/datasets/${SEGMENT}`,
    rows: `/lab/datasets/${SEGMENT}/rows`,
    label: `/lab/datasets/${SEGMENT}/label`,
    report: `/lab/experiments/${experiment}`,
    threshold: `/lab/experiments/${experiment}/threshold`,
    compare: `/lab/experiments/${experiment}/compare`,
    results: `/lab/experiments/${experiment}/rows`,
    drift: '/lab/live',
    shadow: `/lab/live/${SEGMENT}`,
  };
  await sweep(open, owner, namespace, addresses, { 'import-answers': `/lab/datasets/${LONG}/import` });
});
