// A program that knows nothing of Verdict: it asks TypeSafe's SDK about each message, and has a threshold of its own.
import { TypeSafeClient } from '@typesafe-ai/sdk';
import { MESSAGES } from './messages.mjs';

const THRESHOLD = 0.8;

const bug = {
  type: 'noul',
  instructions: 'Does the message report something that is broken?',
  criteria: {
    true: { examples: ['The page will not load', 'I get an error when I sign in', 'The export fails every time'] },
    false: { examples: ['What does it cost?', 'Thank you very much', 'Could you add a dark mode?'] },
  },
};

// It reads TYPESAFE_BASE_URL and TYPESAFE_API_KEY.
const client = new TypeSafeClient();
let filed = 0;
try {
  for (const { text } of MESSAGES) {
    const { answers } = await client.systemOne({ model: 'embedded', state: text, questions: { bug } });
    if (answers.bug.noul >= THRESHOLD) filed++;
  }
  console.log(`Filed ${filed} of ${MESSAGES.length} messages as bugs.`);
} catch (error) {
  console.log(error.message);
}
