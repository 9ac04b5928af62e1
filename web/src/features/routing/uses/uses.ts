import type { Use } from '../../../../../src/workbench/rules/chain';
import { useLanguage } from '../../../language/language';
import { CHANNEL } from './channel';
import type { ConsoleUse, UseWords } from './console-use';
import { REPOSITORY } from './repository';
import { RUNTIME } from './runtime';
import { SHARED_BOT } from './shared-bot';

const CONSOLE_USES: Readonly<Record<Use, ConsoleUse>> = {
  channel: CHANNEL,
  shared_bot: SHARED_BOT,
  repository: REPOSITORY,
  runtime: RUNTIME,
};

export function consoleUseOf({ use }: { readonly use: Use }): ConsoleUse {
  return CONSOLE_USES[use];
}

/** Gives the words of any use, in the user's language. */
export function useWordsOfUse(): (binding: { readonly use: Use }) => UseWords {
  const [language] = useLanguage();
  return (binding) => consoleUseOf(binding).words[language];
}
