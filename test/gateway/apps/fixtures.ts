import { Client, succeeded } from '../../support/client.js';
import { onMysql } from '../../support/database.js';
import { answerEverything } from '../../support/mock-provider.js';
import { YES_NO } from '../../support/verdict.js';
import { manifest, workbench } from '../../support/workbench.js';

/** The mock provider reports 100 input tokens, so at this price a call costs $0.001. */
export const PRICE = { input: 10 };

/** A team with a free model, a priced public one and a balance. `app` makes an App, by default on both models. */
export async function teamWithApps(verdict, options?) {
  const team = await workbench(verdict, options);
  const priced = await verdict.publishModel({ spec: { price: PRICE } });
  await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { team: team.namespace, amount: 10 }));
  const read = (what, client = team.owner) => succeeded(client.get(`${team.base}/${what}`));

  async function app(spec = {}, { name = verdict.uniqueName('app'), as = team.owner } = {}) {
    const whole = { models: [team.model.name, priced.name], ...spec };
    const { status } = await succeeded(as.post(`${team.base}/apps`, manifest('App', name, whole)));
    return Object.assign(asApp(verdict.url, status.secrets.token, team.model.name), {
      name,
      path: `${team.base}/apps/${encodeURIComponent(name)}`,
      spec: whole,
      status: async () => (await read(`apps/${encodeURIComponent(name)}`)).status,
      calls: async (filter = '') => (await read(`calls?app=${encodeURIComponent(name)}&${filter}`)).items,
      save: (changes, client = team.owner) =>
        client.put(`${team.base}/apps/${encodeURIComponent(name)}`, manifest('App', name, { ...whole, ...changes })),
    });
  }
  return { ...team, priced, read, app };
}

/** A client with an `ask` that makes an SDK's call. */
export function asApp(url, token, usualModel?) {
  const client = new Client(url, token);
  const ask = (model = usualModel, more = {}, options?) =>
    client.post('/v1/systemone', { model, state: 'The lift is stuck', questions: { risk: YES_NO }, ...more }, options);
  return Object.assign(client, { ask });
}

/** The addresses of two replicas. SQLite has only one, which then stands for both. */
export async function twoReplicas(verdict) {
  return [verdict.url, onMysql ? (await verdict.replica()).url : verdict.url];
}

/** Keeps every answer back until the result is called. */
export function holdProvider(verdict) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  verdict.provider.handle((call) => released.then(() => answerEverything(call)));
  return release;
}

/** Sets the clock of the test and of its server, until the test ends. */
export function setClock(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

export const requestIdOf = ({ headers }) => headers.get('x-request-id');
