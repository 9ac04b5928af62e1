import { choice, yesNo } from '../gateway/embedded/fixtures.js';
import { succeeded } from '../support/client.js';
import { useVerdict } from '../support/verdict.js';
import { definitions, rowsOf } from './labelled-data.js';

const TIMEOUT_MS = 180_000;

const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on' } });
let model;
beforeAll(async () => void ([model] = await verdict.admin.catalog()));

async function ask(state, question) {
  return (await succeeded(verdict.admin.execute(model.id, { question }, state))).answers.question;
}

/** A refusal counts as wrong. */
async function accuracy(rows, question) {
  let right = 0;
  for (const { text, label } of rows) {
    const answer = await ask(text, question);
    if (answer.type === 'choice' && answer.choice === label) right++;
    if (answer.type === 'noul' && answer.noul >= 0.5 === label) right++;
  }
  return right / rows.length;
}

it('gets 80% of support intents with no examples', { timeout: TIMEOUT_MS }, async () => {
  const rows = rowsOf('support-intent', 'test');
  expect(rows).toHaveLength(400);
  expect(await accuracy(rows, choice(definitions['support-intent'].options))).toBeGreaterThanOrEqual(0.8);
});

it('gets 90% of comment spam with 50 examples for each answer', { timeout: TIMEOUT_MS }, async () => {
  const side = (label) => ({
    description: definitions['comment-spam'].options[String(label)],
    examples: rowsOf('comment-spam', 'train')
      .filter((row) => row.label === label)
      .slice(0, 50)
      .map((row) => row.text),
  });
  const rows = rowsOf('comment-spam', 'test');
  expect(rows).toHaveLength(500);
  expect(await accuracy(rows, yesNo({ true: side(true), false: side(false) }))).toBeGreaterThanOrEqual(0.9);
});
