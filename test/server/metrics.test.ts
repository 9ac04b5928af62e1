import { setTimeout } from 'node:timers/promises';
import { Database } from '../../src/platform/database/database.js';
import { gatedTeam } from '../traffic/fixtures.js';
import { Client } from '../support/client.js';
import { scrape } from '../support/metrics.js';
import { answerEverything } from '../support/mock-provider.js';
import { eventually, useReceiver } from '../support/traffic.js';
import { useVerdict, YES_NO } from '../support/verdict.js';

const TOKEN = 'a-token-for-scraping';
const verdict = useVerdict({ env: { VERDICT_METRICS_TOKEN: TOKEN } });
const receiver = useReceiver();
const scraper = () => new Client(verdict.url, TOKEN);

it('opens to the scrape token and to an admin, and the token opens nothing else', async () => {
  const callers = [scraper(), verdict.admin, await verdict.user(), new Client(verdict.url, `${TOKEN}x`)];
  const replies = await Promise.all(callers.map((caller) => caller.get('/metrics')));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 403, 401]);
  expect(replies[0].headers.get('content-type')).toBe('text/plain; version=0.0.4; charset=utf-8');
  expect((await scraper().get('/api/users/me')).status).toBe(401);
});

it("counts executions by outcome, and keeps the provider's time apart from the server's", async () => {
  const { id } = await verdict.addModel(verdict.admin);
  verdict.provider.handle((call) => setTimeout(200, answerEverything(call)));
  const startedAt = performance.now();
  await verdict.admin.execute(id, { a: YES_NO });
  const seconds = (performance.now() - startedAt) / 1000;
  const { verdict_provider_duration_seconds_sum: waited, verdict_added_duration_seconds_sum: added } =
    await scrape(scraper());
  expect(waited).toBeGreaterThan(0.19);
  expect(added).toBeGreaterThan(0);
  expect(waited + added).toBeLessThan(seconds);

  for (const status of [401, 429, 500, 500, 200]) {
    verdict.provider.reply({}, status);
    await verdict.admin.execute(id, { a: YES_NO });
  }
  expect(await scrape(scraper())).toMatchObject({
    'verdict_executions_total{outcome="answered"}': 1,
    'verdict_executions_total{outcome="upstream_key_rejected"}': 1,
    'verdict_executions_total{outcome="upstream_rate_limited"}': 1,
    'verdict_executions_total{outcome="upstream_unavailable"}': 2,
    'verdict_executions_total{outcome="upstream_invalid_response"}': 1,
    'verdict_http_responses_total{status="502"}': 4,
    verdict_provider_duration_seconds_count: 6,
    verdict_added_duration_seconds_count: 1,
    verdict_calls_under_way: 0,
  });
});

it("shows a backlog while an agent hangs, then its lag, and none of anybody's words", async () => {
  const team = await gatedTeam(verdict, receiver);
  const before = await scrape(scraper());
  let release;
  team.desk.handle(() => new Promise((resolve) => (release = resolve)));
  await team.send('A private matter');
  await eventually(() => expect(team.desk.calls).toHaveLength(1));
  const during = await scrape(scraper());
  expect(during['verdict_queue_depth{queue="deliveries"}']).toBe(1);
  expect(during.verdict_oldest_delivery_age_seconds).toBeGreaterThan(0);

  team.desk.answer(200);
  release({});
  verdict.provider.reply({}, 429);
  await team.say('Another');
  const after = await scrape(scraper());
  expect(after).toMatchObject({
    'verdict_queue_depth{queue="deliveries"}': 0,
    'verdict_evaluations_total{source="binding",outcome="matched",reason="rule_matched"}': 1,
    'verdict_evaluations_total{source="binding",outcome="fallback",reason="capacity"}': 1,
    'verdict_delivery_attempts_total{outcome="delivered"}': 2,
    verdict_delivery_lag_seconds_count: before.verdict_delivery_lag_seconds_count + 2,
    verdict_oldest_delivery_age_seconds: 0,
  });
  expect(Object.keys(after).join()).not.toMatch(/private|desk|needs-reply|team-|model-|127\.0/);
});

it('counts what waits for a repair or a person', async () => {
  const team = await gatedTeam(verdict, receiver, { trigger: 'all' });
  team.desk.answer(410);
  await team.say('Dead');
  await team.owner.delete(team.desk.path);
  await team.say('Held');
  expect(await scrape(scraper())).toMatchObject({
    'verdict_held_events{waits_for="repair"}': 1,
    'verdict_held_events{waits_for="person"}': 0,
    verdict_dead_letters: 1,
  });
  await team.owner.post(`${team.base}/holds/dismiss`, { all: true });
});

it('still answers when the database does not', async () => {
  const query = vi.spyOn(verdict.app.get(Database).read, 'countBy').mockRejectedValue(new Error('gone'));
  const during = await scrape(scraper()).finally(() => query.mockRestore());
  expect([during.verdict_database_up, (await scrape(scraper())).verdict_database_up]).toEqual([0, 1]);
});
