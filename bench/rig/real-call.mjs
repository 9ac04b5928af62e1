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

/** A benchmark that was not charged for its calls would have measured a cheaper path. */
export async function requireCharged(verdict, members) {
  const { items } = await verdict.get('/api/admin/balances?limit=100');
  const paid = items.filter(({ balance }) => !Number.isInteger(balance));
  if (paid.length !== members.length) throw new Error(`${paid.length} of ${members.length} callers were charged`);
}
