import {
  appEnvironment,
  DecisionRouter,
  declaresDecisionModel,
  Launcher,
} from '../../../src/clients/executor/index.js';
import { Client } from '../../support/client.js';

const NO_ROUTE = { baseUrl: null, protocolVersion: null };
let router;
let launcher;
let registrations;

/** With nobody logged in, a live route answers 503. */
const isLive = async ({ baseUrl }) => (await new Client(baseUrl, 'wework-local-router').get('/status')).status === 503;
const launch = (app) => launcher.launch({ id: 'triage', granted: true, ...app });

beforeEach(async () => {
  registrations = 0;
  router = await DecisionRouter.start({ backend: () => undefined, onRegister: () => registrations++ });
  launcher = new Launcher(router);
});
afterEach(() => router.close());

it('gives a granted app a route from before its start until its end', async () => {
  const [access, wasLive] = await launch({ run: async (given) => [given, await isLive(given)] });

  expect(access).toEqual({ baseUrl: expect.stringContaining('/v1/decision-router/decision-'), protocolVersion: 1 });
  expect([wasLive, await isLive(access)]).toEqual([true, false]);
});

it('starts an app that is not granted with no route', async () => {
  expect(await launch({ granted: false, run: async (access) => access })).toEqual(NO_ROUTE);
  expect(registrations).toBe(0);
});

it('joins an app that is starting or running, and starts it afresh once it has ended', async () => {
  let end;
  const run = vi.fn((access) => new Promise((resolve) => (end = () => resolve(access))));
  const atOnce = [launch({ run }), launch({ run })];
  await vi.waitFor(() => expect(run).toHaveBeenCalled());
  const later = launch({ run });
  end();
  const [access, ...others] = await Promise.all([...atOnce, later]);

  expect([run.mock.calls.length, registrations, others, await isLive(access)]).toEqual([1, 1, [access, access], false]);
  expect(await launch({ run: isLive })).toBe(true);
});

it.each([
  ['cannot start', () => JSON.parse('{')],
  ['fails just after', async (access) => JSON.parse(`${await isLive(access)}{`)],
])('releases the route of an app that %s', async (_name, behaviour) => {
  const run = vi.fn(behaviour);

  await expect(launch({ run })).rejects.toThrow(SyntaxError);
  expect(await isLive(run.mock.calls[0][0])).toBe(false);
});

it('does not start an app whose route cannot be made', async () => {
  const run = vi.fn();
  await router.close();

  await expect(launch({ run })).rejects.toThrow('The decision router is closed');
  expect(run).not.toHaveBeenCalled();
});

it("makes no route when the host's own set-up fails first", async () => {
  const run = vi.fn();

  await expect(launch({ run, prepare: () => Promise.reject(new Error('No chat proxy')) })).rejects.toThrow(
    'No chat proxy',
  );
  expect([registrations, run.mock.calls]).toEqual([0, []]);
});

it.each([
  [{ capabilities: { decisionModel: true } }, true],
  [{ capabilities: { decisionModel: 'true' } }, false],
  [{ capabilities: ['decisionModel'] }, false],
  [{ decisionModel: true }, false],
  [null, false],
])('reads the manifest %j as %s', (manifest, expected) => {
  expect(declaresDecisionModel(manifest)).toBe(expected);
});

it("keeps every login and provider key out of an app's environment", () => {
  const inherited = {
    PATH: '/bin',
    MAPS_API_KEY: 'its own',
    VERDICT_SECRET_KEY: 'a',
    VERDICT_KEY_VARIABLES: 'JEV_*, LUNA',
    JEV_KEY: 'b',
    LUNA: 'c',
    LUNAR: 'stays',
    openai_api_key: 'd',
    AUTH: 'Bearer the-login',
    WEWORK_DECISION_ROUTER_BASE_URL: "a parent's route",
    WEWORK_DECISION_PROXY_UPSTREAM_URL: 'e',
  };

  expect(appEnvironment(inherited, NO_ROUTE, { token: 'the-login', keep: ['MAPS_API_KEY', 'AUTH'] })).toEqual({
    PATH: '/bin',
    MAPS_API_KEY: 'its own',
    LUNAR: 'stays',
  });
});
