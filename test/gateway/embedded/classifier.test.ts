import { Classifier } from '../../../src/gateway/decisions/embedded/classifier.js';
import { readRequest } from '../../../src/gateway/decisions/embedded/read-request.js';
import { choice, finish, numbered, requestOf, SPAM, TEAM } from './fixtures.js';

/** A classifier whose encoder records what it is asked for. */
function recordingClassifier() {
  const encoded: string[] = [];
  const classifier = new Classifier({
    name: 'recorder',
    truncates: () => false,
    encode: async (texts) => {
      encoded.push(...texts);
      return texts.map((text) => Float32Array.of(Math.cos(text.length), Math.sin(text.length)));
    },
  });
  const begin = (state, questions) => classifier.answer(readRequest(requestOf(state, questions)));
  const ask = (state, questions) => finish(begin(state, questions));
  /** Stops after the first batch of examples. */
  const leaveHalfDone = async (state, questions) => {
    const steps = begin(state, questions);
    while (encoded.length <= 1) await steps.next();
    return steps;
  };
  return { encoded, ask, leaveHalfDone };
}

const FRUIT = choice({ apple: { examples: numbered(30, 'apple') }, pear: { examples: numbered(30, 'pear') } });

it('spends one embedding on questions that it has seen', async () => {
  const { encoded, ask } = recordingClassifier();
  await ask('First', { TEAM, SPAM });
  encoded.length = 0;
  await ask('Second', { TEAM, SPAM });
  expect(encoded).toEqual(['Second']);
});

it('encodes only what an edit adds', async () => {
  const { encoded, ask } = recordingClassifier();
  await ask('First', { FRUIT });
  encoded.length = 0;
  await ask('Second', { edited: choice({ ...FRUIT.criteria, plum: null }) });
  expect(encoded).toEqual(['Second', 'plum']);
});

it('stops when cancelled, and a retry goes on from there', async () => {
  const { encoded, ask, leaveHalfDone } = recordingClassifier();
  await (await leaveHalfDone('First', { FRUIT })).return(undefined);
  expect(encoded).toHaveLength(1 + 16);
  await ask('Second', { FRUIT });
  expect(encoded).toHaveLength(2 + 62);
});

it('lets a caller finish a fit that another began, who then has it too', async () => {
  const { encoded, ask, leaveHalfDone } = recordingClassifier();
  const first = await leaveHalfDone('Same', { FRUIT });
  const second = await ask('Same', { FRUIT });
  expect(await finish(first)).toEqual(second);
  expect(encoded).toHaveLength(2 + 62);
});
