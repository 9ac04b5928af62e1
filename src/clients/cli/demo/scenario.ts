import { answer } from '../../../workbench/library/starters/starter.js';

export const TEAM: string = 'support';
export const CHANNEL: string = 'help';
export const STARTER: string = 'support-category';

export const AGENTS: Readonly<Record<string, string>> = {
  billing: 'Answers questions about charges, invoices and refunds',
  technical: 'Helps with errors and set-up',
  oncall: 'Takes outages that affect everyone',
};

export const OUTAGE: object = {
  description: 'Whether a problem stops everyone',
  model: 'embedded',
  question: {
    type: 'noul',
    instructions: 'Does the current message report an outage that affects many people?',
    criteria: {
      true: answer(
        'The service is down for many people',
        'Production is down for all of our customers',
        'Nobody in the company can log in, this is urgent',
        'The whole site is offline',
        'Complete outage, every request is failing',
      ),
      false: answer(
        'One person has a problem',
        'The app crashes on my phone when I open a photo',
        'I get an error when I upload my file',
        'My export is a bit slow today',
        'How do I set up the webhook?',
      ),
    },
  },
  sample: { text: 'Everything is down and none of our users can work' },
};

export const HELP_DESK: object = {
  use: 'shared_bot',
  connector: 'chat',
  channels: [CHANNEL],
  defaultAgent: 'technical',
  decision: STARTER,
  rules: {
    list: [
      { when: { thresholds: { billing: 0.4 } }, then: { agent: 'billing' } },
      { when: { thresholds: { technical: 0.4 } }, then: { step: 'severity' } },
      { when: { thresholds: { spam: 0.5 } }, then: 'skip' },
    ],
    otherwise: 'skip',
  },
  steps: {
    severity: {
      decision: 'outage',
      rules: {
        list: [
          { when: { values: [true] }, then: { agent: 'oncall' } },
          { when: { values: [false] }, then: { agent: 'technical' } },
        ],
      },
    },
  },
};

export const MESSAGES: readonly string[] = [
  'My card was charged twice for the December invoice',
  'The app shows an error when I open my reports',
  'The API is down for all our users and every request fails with a 500 error',
  'Make $900 a day from home, click here to claim your prize',
  'Thanks everyone, have a great holiday',
  '@billing the dashboard crashes when I open it',
];
