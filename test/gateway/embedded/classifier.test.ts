import { JobCancelled } from '../../../src/gateway/decisions/embedded/checkpoint.js';
import { Classifier } from '../../../src/gateway/decisions/embedded/classifier.js';
import { readRequest } from '../../../src/gateway/decisions/embedded/read-request.js';
import { choice, noPause, numbered, requestOf, SPAM, TEAM } from './fixtures.js';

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
  const ask = (state, questions, checkpoint = noPause) =>
    classifier.answer(readRequest(requestOf(state, questions)), checkpoint);
  const cancelOnceStarted = async () => {
    if (encoded.length > 1) throw new JobCancelled();
  };
  return { encoded, ask, cancelOnceStarted };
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
  const { encoded, ask, cancelOnceStarted } = recordingClassifier();
  await expect(ask('First', { FRUIT }, cancelOnceStarted)).rejects.toThrow(JobCancelled);
  expect(encoded).toHaveLength(1 + 16);
  await ask('Second', { FRUIT });
  expect(encoded).toHaveLength(2 + 62);
});

it('shares a fit between callers, and survives the loss of the one who began it', async () => {
  const { encoded, ask, cancelOnceStarted } = recordingClassifier();
  const results = await Promise.allSettled([
    ask('First', { FRUIT }, cancelOnceStarted),
    ask('Second', { FRUIT }),
    ask('Third', { FRUIT }),
  ]);
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'fulfilled']);
  expect(encoded).toHaveLength(3 + 62);
});
