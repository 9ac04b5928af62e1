import type { CriterionDraft } from '../../question/question-draft';
import type { PlaygroundValues } from './request';

function criterion(name: string, description: string, ...examples: string[]): CriterionDraft {
  return { name, description, examples: examples.join('\n') };
}

/** What a newcomer sees. It is English and has examples, which the embedded model needs. They are model-labelled. */
export const EXAMPLE: Omit<PlaygroundValues, 'models'> = {
  state: 'I was charged twice for my subscription this month. Please refund one of the payments as soon as you can.',
  isStateJson: false,
  questions: [
    {
      name: 'team',
      type: 'choice',
      instructions: 'Which team should handle this message?',
      criteria: [
        criterion(
          'Billing',
          'Invoices, charges and refunds',
          'My invoice shows the wrong amount',
          'How do I update my credit card?',
          'I want my money back for last month',
        ),
        criterion(
          'Technical',
          'Bugs, errors and outages',
          'The app crashes when I open a report',
          'I get an error when I log in',
          'The API has been timing out all morning',
        ),
        criterion(
          'Sales',
          'Plans, quotes and demos',
          'Can I get a quote for fifty seats?',
          'We would like a demo next week',
          'What does the enterprise plan include?',
        ),
      ],
    },
    {
      name: 'needs_reply',
      type: 'noul',
      instructions: 'Is the sender waiting for an answer?',
      criteria: [
        criterion(
          '',
          'A question, a request or an open problem',
          'Please send me the receipt',
          'Can you cancel my order?',
          'My payment failed and I need help',
        ),
        criterion(
          '',
          'Thanks or small talk',
          'Thanks, that fixed it',
          'Good morning everyone',
          'All sorted now, have a nice weekend',
        ),
      ],
    },
  ],
};
