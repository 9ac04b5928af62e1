// The call that an SDK makes: `/v1/systemone`, with the name of a public model that has a price.
import { modelSpec, QUESTION, STATE } from './verdict.mjs';

/** Publishes priced models, and gives their names. */
export async function publishModels(verdict, stem, count, baseUrl) {
  const names = Array.from({ length: count }, (_name, index) => `${stem}-${index}`);
  for (const name of names) {
    const spec = { ...modelSpec(`vendor/${name}`, baseUrl), price: { input: 0.042 } };
    await verdict.post('/api/admin/public-models', { name, json: { spec } });
  }
  return names;
}

export const bodyFor = (model) => JSON.stringify({ model, state: STATE, questions: { team: QUESTION } });

/** A target for `load`, in which each member calls another of the models. */
export function realCall(verdict, members, names) {
  const nameFor = (index) => names[Math.floor((index * names.length) / members.length)];
  const callers = members.map((headers, index) => ({ headers, body: bodyFor(nameFor(index)) }));
  return { server: verdict, path: '/v1/systemone', callers };
}

/** Gives each member an App on all the models, with a budget in dollars and in calls, and gives the Apps' headers. */
export async function addApps(verdict, members, names) {
  const app = { metadata: { name: 'bench' }, spec: { models: names, budget: { dollars: 500, calls: 1e9 } } };
  const headers = [];
  for (const member of members) {
    const { status } = await verdict.post('/api/v1/namespaces/default/apps', app, member);
    headers.push({ authorization: `Bearer ${status.secrets.token}` });
  }
  return headers;
}

/** Like `requireCharged`, for the records and the budgets. */
export async function requireRecorded(verdict, member) {
  const { status } = await verdict.get('/api/v1/namespaces/default/apps/bench', member);
  const { items } = await verdict.get('/api/v1/namespaces/default/calls', member);
  if (status.spent.dollars === 0 || items.length === 0) throw new Error("An App's calls were not counted and recorded");
}

/** A benchmark that was not charged for its calls would have measured a cheaper path. */
export async function requireCharged(verdict, members) {
  const { items } = await verdict.get('/api/admin/balances?limit=100');
  const paid = items.filter(({ balance }) => !Number.isInteger(balance));
  if (paid.length !== members.length) throw new Error(`${paid.length} of ${members.length} callers were charged`);
}
