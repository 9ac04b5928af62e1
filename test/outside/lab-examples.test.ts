import { lab } from '../lab/fixtures.js';
import { succeeded } from '../support/client.js';
import { runCli, scratchFile } from '../support/processes.js';
import { useVerdict } from '../support/verdict.js';
import { questionOf, rowsOf } from './labelled-data.js';

const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on' } });
const jsonOf = (split) => Buffer.from(JSON.stringify(rowsOf('comment-spam', split)));

it('gets 90% of comment spam on the embedded model, from 50 copied examples for each answer', async () => {
  const decision = { model: 'embedded', question: questionOf('comment-spam') };
  const { owner, namespace, path } = await lab(verdict, { decision });
  await succeeded(owner.post(`${path}/rows`, jsonOf('train')));
  const { added } = await succeeded(owner.post(`${path}/copy-examples`, { perAnswer: 50 }));
  expect(added.map(({ rows }) => rows)).toEqual([50, 50]);

  const args = ['eval', scratchFile('test.json', jsonOf('test')), '--decision', 'risk', '--namespace', namespace];
  const { code, stdout } = await runCli([...args, '--min-accuracy', '0.9', '--json'], { as: owner });
  const { rows, correct, experiment } = JSON.parse(stdout);
  expect([code, rows, experiment.version]).toEqual([0, 500, 2]);
  // Stricter than the report, which leaves out the rows that were refused or are examples.
  expect(correct / rows).toBeGreaterThanOrEqual(0.9);
});
