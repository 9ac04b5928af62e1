import { succeeded } from '../support/client.js';
import { eventually } from '../support/traffic.js';
import { workbench } from '../support/workbench.js';

export const csv = (...rows) => Buffer.from(rows.map((row) => row.join(',')).join('\n'));
export const labelled = (rows) => csv(['text', 'label'], ...rows);
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const textOf = ({ body }) => body.state.currentMessage?.text ?? body.state;

export const FIVE_ROWS = [
  ['0.9 a', 'yes'],
  ['0.8 b', 'no'],
  ['0.1 c', 'no'],
  ['0.4 d', 'yes'],
  ['0.7 e', 'yes'],
];

/** The mock's answer is the number that the text starts with: the probability of yes or of the first option, or the score. */
export function answerByText(call, response, { model = 'jev-1.14.0', read = Number.parseFloat } = {}) {
  const text = textOf(call);
  if (text.startsWith('down')) return void response.writeHead(500).end();
  const answers = Object.entries(call.body.questions).map(([name, question]) => [
    name,
    text.startsWith('refuse') ? { type: 'refusal' } : answerOf(question, read(text)),
  ]);
  return { model, usage: { input_tokens: 100, output_tokens: 10 }, answers: Object.fromEntries(answers) };
}

function answerOf({ type, criteria }, value) {
  if (type === 'noul') return { type, noul: value };
  if (type === 'score') {
    const shares = criteria.map((_, level) => [level, Math.max(0, 1 - Math.abs(value - level))]);
    return { type, score: value, probabilities: Object.fromEntries(shares) };
  }
  const [first, second] = Object.keys(criteria);
  return { type, choice: value >= 0.5 ? first : second, probabilities: { [first]: value, [second]: 1 - value } };
}

/** A team with the decision `risk`, and ways to measure it on the dataset `labels`. */
export async function lab(verdict, { decision = {}, dataset = {}, rows, team: given, members = [] } = {}) {
  const team = given ?? (await workbench(verdict, { members }));
  const { owner, base } = team;
  const risk = await team.decision('risk', decision);
  const { path } = await team.create('Dataset', 'labels', { decision: 'risk', ...dataset });
  if (rows) await succeeded(owner.post(`${path}/rows`, labelled(rows)));

  const get = (address) => succeeded(owner.get(address));
  const start = async (request = {}) => {
    const { items } = await succeeded(owner.post(`${base}/experiments`, { dataset: 'labels', ...request }));
    return items.map(({ id }) => `${base}/experiments/${id}`);
  };
  const ended = (address) =>
    eventually(async () => {
      const experiment = await get(address);
      expect(['queued', 'running']).not.toContain(experiment.state);
      return { ...experiment, path: address };
    });
  const run = async (request?) => ended((await start(request))[0]);
  const editDecision = async (changes) =>
    succeeded(owner.put(risk.path, { spec: { ...(await get(risk.path)).spec, ...changes } }));
  return { ...team, risk, path, get, start, ended, run, editDecision };
}
