import { answer, type Starter } from './starter.js';

const ISSUE_TYPE: Starter = {
  metadata: { name: 'issue-type', displayName: 'Issue type' },
  spec: {
    description: 'The kind of an issue',
    question: {
      type: 'choice',
      instructions:
        'What does the author of this issue want? Go by its title, its description and the current message.',
      criteria: {
        bug: answer(
          'Existing behaviour is wrong',
          'Crash with a null pointer exception when saving an empty file',
          'Regression: search returns no results since version 2.3',
          'The total is wrong when a discount is applied',
          'Upload fails with error 500. Steps to reproduce below',
          'The button does nothing when clicked; expected the dialog to open',
        ),
        feature: answer(
          'New behaviour is wanted',
          'Add support for exporting to CSV',
          'It would be nice to have a dark mode',
          'Feature request: an option to schedule reports',
          'Please allow logging in with a passkey',
          'Proposal: a plugin API for custom commands',
        ),
        question: answer(
          'The author asks how something works',
          'How do I configure a proxy?',
          'What is the difference between a workspace and a project?',
          'Is it possible to run this on Windows?',
          'Where are the logs stored?',
          'Which version should I use with Node 20?',
        ),
        other: answer(
          'Housekeeping, announcements or anything else',
          'Release checklist for version 3.0',
          'Bump the dependencies to their latest versions',
          'Thank you for this project',
          'Meeting notes from the maintainers call',
          'Update the year in the licence file',
        ),
      },
    },
    sample: {
      sender: 'reporter',
      text: 'The importer crashes with an exception on files larger than 2 GB. It worked in 1.8.',
    },
  },
};

const PR_FOCUS: Starter = {
  metadata: { name: 'pr-focus', displayName: 'PR focus' },
  spec: {
    description: 'What the review of a pull request should look at most',
    question: {
      type: 'choice',
      instructions: 'Which kind of review does this pull request need most? Go by its description, commits and diff.',
      criteria: {
        security: answer(
          'It touches logins, permissions, secrets, cryptography or untrusted input',
          'Hash passwords with argon2 and rotate session tokens',
          'Fix SQL injection in the search endpoint',
          'Check permissions before downloading a file',
          'Escape user input to prevent cross-site scripting',
          'Encrypt API keys at rest',
        ),
        architecture: answer(
          'It changes module boundaries, the data model or a public interface',
          'Split the monolith into separate billing and accounts services',
          'Introduce an event bus between modules',
          'Redesign the database schema for multiple tenants',
          'Refactor the storage layer behind a repository interface',
          'Replace the plugin system with dependency injection',
        ),
        general: answer(
          'An ordinary fix, feature, test or document',
          'Fix a typo in the README',
          'Align the button on the settings page',
          'Add tests for the date formatter',
          'Show a spinner while the list loads',
          'Correct an off-by-one error in paging',
        ),
      },
    },
    sample: {
      sender: 'contributor',
      text: 'Verify the signature of login tokens and expire them after a password change',
    },
  },
};

const PR_AUTHOR: Starter = {
  metadata: { name: 'pr-author', displayName: 'PR author' },
  spec: {
    description: 'Which coding agent produced a change, so that another can review it',
    question: {
      type: 'choice',
      instructions:
        'Which coding agent wrote this pull request? Go only by explicit signs, such as a footer, a commit trailer or a branch name, and never by style.',
      criteria: {
        claude: answer(
          'It is attributed to Claude',
          'Fix the cache expiry. Generated with Claude Code',
          'Add paging to the list. Co-Authored-By: Claude',
          'Update the parser, from the branch claude/update-parser',
          'Rename the settings page. Written by Claude from Anthropic',
        ),
        codex: answer(
          'It is attributed to Codex',
          'Fix the cache expiry. Generated with Codex',
          'Add paging to the list. Co-Authored-By: Codex',
          'Update the parser, from the branch codex/update-parser',
          'Rename the settings page. Written by Codex from OpenAI',
        ),
        grok: answer(
          'It is attributed to Grok',
          'Fix the cache expiry. Generated with Grok',
          'Add paging to the list. Co-Authored-By: Grok',
          'Update the parser, from the branch grok/update-parser',
          'Rename the settings page. Written by Grok from xAI',
        ),
        unknown: answer(
          'Nothing names an agent, or the signs disagree',
          'Fix the cache expiry',
          'Add paging to the list',
          'Update the parser, from the branch feature/update-parser',
          'Rename the settings page',
        ),
      },
    },
    sample: { sender: 'contributor', text: 'Retry failed uploads three times.\n\nGenerated with Codex' },
  },
};

const TASK_COMPLEXITY: Starter = {
  metadata: { name: 'task-complexity', displayName: 'Task complexity' },
  spec: {
    description: 'How much work a task is, to choose a model for it',
    question: {
      type: 'score',
      instructions: 'How much work would it take an engineer to do what the current message asks?',
      criteria: [
        answer(
          'Small: one obvious edit or a quick answer',
          'Fix the typo in the heading',
          'Rename this variable',
          'Change the button colour to blue',
          'Bump the version number',
          'What does this flag do?',
        ),
        answer(
          'Medium: a contained change to a few files',
          'Add an endpoint that lists orders, with tests',
          'Find out why the upload test is flaky and fix it',
          'Add validation and error messages to the sign-up form',
          'Implement CSV export for the reports page',
          'Add a filter by date to the search results',
        ),
        answer(
          'Large: it needs a design, or cuts across the system',
          'Migrate the whole platform to a new database with no downtime',
          'Redesign the architecture to support multiple regions',
          'Rewrite the entire permissions system across all services',
          'Split the monolith into microservices',
          'Design and build offline sync with conflict resolution for every client',
        ),
      ],
    },
    sample: {
      sender: 'lead',
      text: 'Redesign the billing system across all services and migrate every customer to it',
    },
  },
};

export const CODE_STARTERS: readonly Starter[] = [ISSUE_TYPE, PR_FOCUS, PR_AUTHOR, TASK_COMPLEXITY];
