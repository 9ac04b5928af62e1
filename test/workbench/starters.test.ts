import { succeeded } from '../support/client.js';
import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on' } });
const OWN = '/api/v1/namespaces/default';

/** The most probable answer. */
function top({ noul, probabilities }) {
  return probabilities ? Object.entries<number>(probabilities).toSorted(([, a], [, b]) => b - a)[0][0] : noul >= 0.5;
}

// The labels are model-labelled, and no text is among the starter's examples.
const CASES = [
  ['needs-reply', true, 'Great, thank you all', false],
  ['spam', '3', 'The export button shows an error for me', '0'],
  ['support-category', 'billing', 'The page freezes whenever I upload a picture', 'technical'],
  ['issue-type', 'bug', 'Please add an option to sort by size', 'feature'],
  ['pr-focus', 'security', 'Fix the spelling on the help page', 'general'],
  ['pr-author', 'codex', 'Speed up the importer. Co-Authored-By: Claude', 'claude'],
  ['task-complexity', '2', 'Correct the spelling of the title', '0'],
];

it('lists seven, each of which can be saved as it is', async () => {
  const user = await verdict.user();
  const { items } = await succeeded(user.get('/api/v1/starters'));
  expect(items.map(({ metadata }) => metadata.name)).toEqual(CASES.map(([name]) => name));
  for (const starter of items) expect((await user.post(`${OWN}/decisions`, starter)).status).toBe(201);
});

it.each(CASES)('%s answers its own sample with %s on the embedded model', async (name, onSample, text, onText) => {
  await succeeded(verdict.admin.post(`${OWN}/starters/${name}`));
  const tried = async (body) => top((await succeeded(verdict.admin.post(`${OWN}/decisions/${name}/try`, body))).answer);
  expect([await tried({}), await tried({ sample: { text } })]).toEqual([onSample, onText]);
});

it('takes another name and model, and names the starters when asked for one that is not', async () => {
  const model = await verdict.publishModel();
  const { body } = await verdict.admin.post(`${OWN}/starters/spam`, { name: 'junk', model: model.name });
  expect([body.metadata.name, body.status.model]).toEqual(['junk', model.id]);
  expect((await verdict.admin.post(`${OWN}/starters/ham`)).body.detail).toContain('needs-reply, spam');
});
