import { answer, type Starter } from './starter.js';

const NEEDS_REPLY: Starter = {
  metadata: { name: 'needs-reply', displayName: 'Needs reply' },
  spec: {
    description: 'Whether an agent should respond to a message',
    question: {
      type: 'noul',
      instructions:
        'Is the sender of the current message waiting for an answer or for help? Read the history only to understand it.',
      criteria: {
        true: answer(
          'It asks something, requests an action or reports a problem that is still open',
          'Can someone tell me how to reset my password?',
          'The deploy is failing and I cannot work out why',
          'Please send me the invoice for last month',
          'Where do I find the API keys?',
          'I need help setting up single sign-on',
          'Is the service down for anyone else? I keep getting errors',
        ),
        false: answer(
          'It is thanks, small talk, an acknowledgement or news that needs nothing',
          'Thanks, that fixed it!',
          'Good morning everyone',
          'Got it, sounds good',
          'Heading out for lunch, back in an hour',
          'Nice work on the release, team',
          'Never mind, all sorted now',
        ),
      },
    },
    sample: {
      history: [{ sender: 'support', text: 'The new export is live for all workspaces.' }],
      sender: 'customer',
      text: 'How do I export only the last quarter? I cannot find a date filter.',
    },
  },
};

const SPAM: Starter = {
  metadata: { name: 'spam', displayName: 'Spam' },
  spec: {
    description: 'How much of a spam message it is, up to a repeat offender',
    question: {
      type: 'score',
      instructions:
        'How far is the current message spam? Use the history to see whether its sender has done this before.',
      criteria: [
        answer(
          'Not spam: it belongs in this conversation',
          'The login page gives me an error since the update',
          'Could you explain how billing works for extra seats?',
          'Thanks, the workaround solved it',
          'What time is the meeting tomorrow?',
        ),
        answer(
          'Borderline: on topic, but it also promotes the sender',
          'I had the same problem and wrote about it on my blog, have a look',
          'We built a plugin for this, you can find it on our site',
          'Good question. I cover it in my newsletter, if you are interested',
          'My company offers consulting on exactly this, happy to talk',
        ),
        answer(
          'Spam: unwanted advertising or a scam',
          'Earn $5000 a week from home, click this link',
          'Congratulations, you won a free phone! Claim your prize now',
          'Buy cheap followers and likes, best prices',
          'Double your bitcoin in 24 hours, guaranteed profit',
        ),
        answer(
          'A repeat offender: spam from a sender who has already posted it or been warned',
          'Posting this again since it was deleted: free crypto at my link',
          'Last reminder, as I said before: buy now, buy now, buy now',
          'You cannot ban me, here is the discount link one more time',
          'Third time today: join my casino channel for free money',
        ),
      ],
    },
    sample: {
      history: [
        { sender: 'visitor', text: 'Free crypto for the first 100 people, click my link' },
        { sender: 'moderator', text: 'No advertising here, please. That post was removed.' },
      ],
      sender: 'visitor',
      text: 'Posting it again: free money for everyone who clicks my link',
    },
  },
};

const SUPPORT_CATEGORY: Starter = {
  metadata: { name: 'support-category', displayName: 'Support category' },
  spec: {
    description: 'The kind of help that a message asks for',
    question: {
      type: 'choice',
      instructions: 'Which desk should take the current message?',
      criteria: {
        technical: answer(
          'Something is broken, slow or hard to set up',
          'The app crashes when I open the settings page',
          'I get a 500 error from the API',
          'I cannot log in since the last update',
          'Syncing is stuck and my files will not upload',
          'How do I configure the webhook? It never fires',
          'The dashboard takes a minute to load and then times out',
        ),
        billing: answer(
          'Charges, invoices, refunds or plans',
          'I was charged twice this month',
          'Please send a copy of my invoice',
          'I would like a refund for the annual plan',
          'How do I change the credit card on my account?',
          'How much does it cost to upgrade my subscription?',
          'My payment was declined',
        ),
        spam: answer(
          'Advertising or a scam',
          'Earn $5000 a week from home, click here',
          'We can put your website on the first page of search results, cheap',
          'You have won a prize, claim it now',
          'Buy followers and likes at the best price',
          'Double your bitcoin today, guaranteed',
        ),
        other: answer(
          'Anything else, such as greetings, thanks or feedback',
          'Thanks a lot, have a nice weekend',
          'Good morning everyone',
          'Are you hiring at the moment?',
          'I love the new design',
          'Will you be at the conference next month?',
        ),
      },
    },
    sample: {
      history: [{ sender: 'customer', text: 'We moved to the team plan last week.' }],
      sender: 'customer',
      text: 'The invoice shows two charges for the same seats. Can you refund one?',
    },
  },
};

export const CHAT_STARTERS: readonly Starter[] = [NEEDS_REPLY, SPAM, SUPPORT_CATEGORY];
