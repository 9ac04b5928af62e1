import { parseDecisionRequest } from '../../../src/gateway/decisions/request-validator.js';
import { JsonText } from '../../../src/platform/json/json-text.js';

export const requestOf = (state, questions) => parseDecisionRequest(JsonText.of(state), JsonText.of(questions));

export const choice = (criteria) => ({ type: 'choice', instructions: 'Which one?', criteria });
export const score = (criteria) => ({ type: 'score', instructions: 'How much?', criteria });
export const yesNo = (criteria?) => ({ type: 'noul', instructions: 'Is it so?', criteria });

export const numbered = (count, prefix) => Array.from({ length: count }, (_item, index) => `${prefix} ${index}`);

/** Takes every step, and gives the result. */
export async function finish(steps) {
  for (;;) {
    const { done, value } = await steps.next();
    if (done) return value;
  }
}

export const TEAM = choice({ billing: 'Invoices, charges and refunds', bug: 'The app crashes or shows an error' });
export const SPAM_EXAMPLES = ['Subscribe to my channel', 'Click here to win a free prize', 'Earn money from home'];
export const SPAM = yesNo({
  true: { description: 'Advertising', examples: SPAM_EXAMPLES },
  false: { examples: ['I love this song', 'Her voice is beautiful', 'This brings back memories'] },
});
