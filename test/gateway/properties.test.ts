import fc from 'fast-check';
import { checkAnswer } from '../../src/gateway/decisions/answer-check.js';
import { validAnswers } from '../../src/gateway/decisions/unchecked-reply.js';
import { OpenAiProtocol } from '../../src/gateway/decisions/protocols/openai.protocol.js';
import { Protocols } from '../../src/gateway/decisions/protocols/protocols.js';
import { SystemOneProtocol } from '../../src/gateway/decisions/protocols/system-one.protocol.js';
import { parseDecisionRequest } from '../../src/gateway/decisions/request-validator.js';
import { InvalidInput } from '../../src/platform/errors/invalid-input.js';
import { JsonText, stringifyJson } from '../../src/platform/json/json-text.js';
import { AddressPolicy } from '../../src/platform/outbound/address-policy.js';
import { loadSettings } from '../../src/platform/settings/settings.js';
import { PROTOCOLS, replyOn } from './fixtures.js';

const SEEDED = { seed: 2, numRuns: 200 };
const protocols = new Protocols([new SystemOneProtocol(), new OpenAiProtocol()], new AddressPolicy(loadSettings({})));

describe('a base URL', () => {
  const segment = fc.constantFrom('api', 'v1', 'v2', 'systemone', 'decisions', 'a.b', '~x', '%20');
  const prefix = fc.array(segment, { maxLength: 4 }).map((parts) => parts.map((part) => `/${part}`).join(''));
  const origin = fc.constantFrom('https://models.invalid', 'https://a.models.invalid:8443');
  const slashes = fc.constantFrom('', '/', '//');

  it.each([
    ['systemone', 'systemone'],
    ['openai', 'decisions'],
  ])('for %s gives one endpoint however it is spelt, and keeps its prefix', (name, resource) => {
    fc.assert(
      fc.property(origin, prefix, slashes, (root, path, end) => {
        const endpoint = `${root}${path}/v1/${resource}`;
        expect(protocols.endpointFor(name, `${root}${path}/v1${end}`, [])).toBe(endpoint);
        expect(protocols.endpointFor(name, endpoint + end, [])).toBe(endpoint);
      }),
      SEEDED,
    );
  });

  it('of any pieces is refused, or gives a clean endpoint that resolves to itself', () => {
    const piece = fc.constantFrom(...'/ /v1 /systemone /.. @ ? # : :443 \\ %2F . a [ é'.split(' '), ' ', '\n');
    const outcomes = new Set();
    fc.assert(
      fc.property(
        fc.constantFrom('https://a.invalid', 'https://', 'HTTPS://A'),
        fc.array(piece, { maxLength: 4 }),
        (start, pieces) => {
          let endpoint;
          try {
            endpoint = protocols.endpointFor('systemone', start + pieces.join(''), []);
          } catch (error) {
            outcomes.add('refused');
            expect(error).toBeInstanceOf(InvalidInput);
            return;
          }
          outcomes.add('resolved');
          expect(endpoint).toMatch(/^https:\/\/[^/@]+\/([^?#\s]*\/)?systemone$/);
          expect(protocols.endpointFor('systemone', endpoint, [])).toBe(endpoint);
        },
      ),
      { ...SEEDED, numRuns: 1000 },
    );
    expect(outcomes.size).toBe(2);
  });
});

const name = fc.oneof(
  fc.constantFrom('__proto__', 'constructor', 'toString', '10', '2', 'true', '中 文', '"', '\\'),
  fc.string({ minLength: 1, unit: 'grapheme' }).filter((text) => text.trim() !== ''),
);
const names = (minLength, maxLength) => fc.uniqueArray(name, { minLength, maxLength });

/** Probabilities for these outcomes as a provider sends them: each rounded on its own. */
function distribution(outcomes) {
  return fc
    .array(fc.integer({ min: 1, max: 1000 }), { minLength: outcomes.length, maxLength: outcomes.length })
    .map((weights) => {
      const total = weights.reduce((sum, weight) => sum + weight);
      const entries = outcomes.map((outcome, index) => [outcome, Math.round((100 * weights[index]) / total) / 100]);
      return { top: weights.indexOf(Math.max(...weights)), probabilities: Object.fromEntries(entries) };
    });
}

const choiceCase = names(2, 20).chain((options) =>
  distribution(options).map(({ top, probabilities }) => ({
    shape: { type: 'choice', options },
    question: { type: 'choice', instructions: '?', criteria: new Map(options.map((option) => [option, null])) },
    answer: { type: 'choice', choice: options[top], confidence: 0.5, probabilities },
  })),
);
const scoreCase = names(2, 10).chain((levels) =>
  distribution([...levels.keys()]).map(({ top, probabilities }) => ({
    shape: { type: 'score', levels: levels.length },
    question: { type: 'score', instructions: ['?'], criteria: levels },
    answer: { type: 'score', score: top, confidence: 0.5, probabilities },
  })),
);
const noulCase = fc.double({ min: 0, max: 1, noNaN: true }).map((noul) => ({
  shape: { type: 'noul' },
  question: { type: 'noul', instructions: { ask: '?' } },
  answer: { type: 'noul', noul },
}));
const anyCase = fc.oneof(noulCase, choiceCase, scoreCase);

describe('the check of an answer', () => {
  it('passes any honestly rounded one, with nothing changed and nothing added', () => {
    fc.assert(
      fc.property(anyCase, ({ shape, answer }) => {
        expect(JSON.stringify(checkAnswer(shape, { ...answer, debug: 1 }))).toBe(JSON.stringify(answer));
      }),
      SEEDED,
    );
  });

  it('fails one whose probability for any outcome is missing, out of range or far off', () => {
    const spoil = fc.constantFrom(
      () => undefined,
      () => -0.01,
      () => 1.01,
      String,
      (value) => value + 0.25,
    );
    fc.assert(
      fc.property(fc.oneof(choiceCase, scoreCase), fc.nat(), spoil, ({ shape, answer }, position, spoilt) => {
        const entries = Object.entries(answer.probabilities);
        const entry = entries[position % entries.length];
        entry[1] = spoilt(entry[1]);
        expect(checkAnswer(shape, { ...answer, probabilities: Object.fromEntries(entries) })).toBeUndefined();
      }),
      SEEDED,
    );
  });

  it('fails, and never throws, when a field that it needs holds any other JSON', () => {
    const other = fc.jsonValue({ maxDepth: 2 }).filter((value) => typeof value === 'object');
    fc.assert(
      fc.property(anyCase, fc.nat(), other, ({ shape, answer }, position, value) => {
        const fields = Object.keys(answer);
        expect(checkAnswer(shape, { ...answer, [fields[position % fields.length]]: value })).toBeUndefined();
      }),
      SEEDED,
    );
  });
});

describe.each(PROTOCOLS)('a round trip through %s', (protocolName) => {
  const protocol = protocols.named(protocolName);
  const cases = fc.uniqueArray(fc.tuple(name, anyCase), { minLength: 1, maxLength: 4, selector: ([key]) => key });
  const state = fc.array(fc.jsonValue({ maxDepth: 2 }), { maxLength: 3 });
  const requestOf = (value, asked) =>
    parseDecisionRequest(JsonText.of(value), JsonText.of(new Map(asked.map(([key, { question }]) => [key, question]))));

  it('sends the state, and the names and options in their order', () => {
    fc.assert(
      fc.property(state, cases, (value, asked) => {
        const sent = JsonText.parse(stringifyJson(protocol.encode('m', requestOf(value, asked))));
        const outline =
          protocolName === 'openai'
            ? sent.value.questions.map((each) => [each.name, each.choices?.map((option) => option.value) ?? []])
            : sent
                .member('questions')
                .members()
                .map(([key, each]) => [
                  key,
                  each
                    .member('criteria')
                    ?.members()
                    .map(([option]) => option) ?? [],
                ]);
        expect(outline).toEqual(asked.map(([key, { shape }]) => [key, shape.options ?? []]));
        expect(JSON.stringify(sent.value.state ?? JSON.parse(sent.value.input))).toBe(JSON.stringify(value));
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  it('returns each answer to its question in any order, less one that is repeated', () => {
    fc.assert(
      fc.property(cases, (asked) => {
        const answers = asked.map(([key, { answer }]) => [key, answer]);
        const read = (pairs) => {
          const candidates = protocol.decode(JsonText.parse(replyOn(protocolName, pairs)).member('answers'));
          return JSON.stringify([...validAnswers(requestOf('', asked).questions, { candidates })]);
        };
        expect(read(answers.toReversed())).toBe(JSON.stringify(answers));
        expect(read([...answers, answers[0]])).toBe(JSON.stringify(answers.slice(1)));
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });
});
