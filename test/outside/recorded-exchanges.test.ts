import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useVerdict } from '../support/verdict.js';

const shared = process.env.VERDICT_SHARED_DIR;
if (shared === undefined) throw new Error('Set VERDICT_SHARED_DIR to the folder that holds data/recorded');

const folder = join(shared, 'data', 'recorded');
const exchanges = readdirSync(folder).map((file) => ({
  name: file.replace('.json', ''),
  ...JSON.parse(readFileSync(join(folder, file), 'utf8')),
}));

const verdict = useVerdict();

/** Why the gateway could never send this request, if it could not. */
function obstacleTo({ protocol, request: { input, questions } }) {
  if (protocol === 'systemone') {
    const isKnown = ({ type }) => ['noul', 'choice', 'score'].includes(type);
    return Object.values(questions).every(isKnown) ? undefined : 'an unknown question type';
  }
  if (questions.some(({ choices }) => choices?.length === 1)) return 'a choice of one';
  return stateOf(input) === undefined ? 'an input of messages and tool calls' : undefined;
}

function stateOf(input) {
  if (typeof input === 'string') return input;
  return input.length === 1 && input[0].content.length === 1 ? input[0].content[0].data : undefined;
}

function unified({ protocol, request }) {
  if (protocol === 'systemone') return request;
  const questions = request.questions.map(({ name, type, instructions, choices, levels }) => [
    name,
    {
      type: type === 'predicate' ? 'noul' : type,
      instructions,
      criteria: choices
        ? Object.fromEntries(choices.map(({ value, description = null }) => [value, description]))
        : levels?.map(({ label, description = label }) => description),
    },
  ]);
  return { state: stateOf(request.input), questions: Object.fromEntries(questions) };
}

/** The recorded request, but with a JSON input as text and levels labelled by index, which is how Verdict sends them. */
function expectedRequest({ protocol, request }) {
  if (protocol === 'systemone') return request;
  const { input, questions } = request;
  const byIndex = ({ label, description = label }, index) => ({ label: String(index), description });
  return {
    ...request,
    input:
      typeof input === 'string'
        ? input
        : expect.toSatisfy((text) => JSON.stringify(JSON.parse(text)) === JSON.stringify(stateOf(input))),
    questions: questions.map((question) => ({ ...question, levels: question.levels?.map(byIndex) })),
  };
}

function expectedAnswers(exchange) {
  if (exchange.protocol === 'systemone') return exchange.response.answers;
  const { questions } = unified(exchange);
  const answers = exchange.response.answers.map(({ name, type, probability, probabilities, ...rest }) => [
    name,
    {
      ...rest,
      type: type === 'predicate' ? 'noul' : type,
      noul: probability,
      probabilities: probabilities && Object.fromEntries(probabilities.map((each) => [each.value, each.probability])),
      legend: type === 'score' ? { ...questions[name].criteria } : undefined,
    },
  ]);
  return Object.fromEntries(answers);
}

async function replay(exchange) {
  const { protocol, request, response, status } = exchange;
  const { id } = await verdict.addModel(verdict.admin, { protocol, env: { model_id: request.model } });
  verdict.provider.reply(response, status);
  const { state, questions } = unified(exchange);
  return verdict.admin.execute(id, questions, state);
}

const replayable = exchanges.filter((exchange) => obstacleTo(exchange) === undefined);
const answered = replayable.filter(({ status }) => status === 200);
const failed = replayable.filter(({ status }) => status !== 200);
const named = (name) => exchanges.find((exchange) => exchange.name === name);

it('replays 22 of the 25 recordings, and says why not the others', () => {
  expect([exchanges.length, answered.length, failed.length]).toEqual([25, 17, 5]);
  expect(exchanges.filter(obstacleTo).map((exchange) => [exchange.name, obstacleTo(exchange)])).toEqual([
    ['openai-400-one-choice', 'a choice of one'],
    ['openai-tool-call-input', 'an input of messages and tool calls'],
    ['systemone-422-unknown-type', 'an unknown question type'],
  ]);
});

it.each(answered)('$name is sent as recorded, and keeps its numbers', async (exchange) => {
  const { status, body } = await replay(exchange);
  expect(verdict.provider.calls.map((call) => call.body)).toEqual([expectedRequest(exchange)]);

  const { input_tokens, output_tokens, total_tokens } = exchange.response.usage;
  expect([status, body.answers, body.usage]).toEqual([
    200,
    expectedAnswers(exchange),
    { input_tokens, output_tokens, total_tokens },
  ]);
});

const REJECTIONS = {
  'openai-403-not-enabled': 'rejected the API key',
  'openai-404-unknown-model': 'has no such model. Check model_id',
  'systemone-401-bad-key': 'rejected the API key',
  'systemone-ollama-400-object-level': 'rejected the request',
  'systemone-openrouter-401': 'rejected the API key',
};

it.each(failed)("$name is sent as recorded, and fails in Verdict's words", async (exchange) => {
  const { status, body } = await replay(exchange);
  expect(verdict.provider.calls.map((call) => call.body)).toEqual([expectedRequest(exchange)]);
  expect([status, body.error]).toMatchObject([
    502,
    { code: 'upstream_rejected', retryable: false, message: `Decision upstream ${REJECTIONS[exchange.name]}` },
  ]);
});

it('answers the choice of one that OpenAI refused, with no call', async () => {
  const { body } = await replay(named('openai-400-one-choice'));
  expect([body.answers.department.probabilities, verdict.provider.calls]).toEqual([{ billing: 1 }, []]);
});

it('refuses the unknown type that TypeSafe refused, with no call', async () => {
  const { status, body } = await replay(named('systemone-422-unknown-type'));
  expect([status, verdict.provider.calls]).toEqual([400, []]);
  expect(body.error.message).toContain('questions.vibe.type');
});
