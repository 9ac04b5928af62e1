import { fill, hasPlaceholder, isCallerName } from '../../gateway/credentials/placeholders.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { ProviderKeySpecDto } from './provider-key.dto.js';

const SHELL_VARIABLE: RegExp = /^\s*(\w+ )?\$[A-Z_][A-Z\d_]*\s*$/;
const NOT_FILLED: string =
  'holds a placeholder that the server does not fill. Give the value, or write ${NAME} and use verdict apply';

/** Refuses what its author expects to be filled in, and would be sent as it stands or left empty. */
export function refuseLiteralPlaceholders({ provider, endpoint = '', apiKey, headers = {} }: ProviderKeySpecDto): void {
  for (const [field, address] of Object.entries({ provider, endpoint })) {
    if (hasPlaceholder(address)) throw InvalidInput.at([field], 'must be written out: an address takes no placeholder');
  }
  // `${…}` in the key is judged with a Model's, since a resolver may fill it.
  if (SHELL_VARIABLE.test(apiKey)) throw InvalidInput.at(['apiKey'], NOT_FILLED);

  const values: Map<string, string> = new Map(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]),
  );
  const known = (name: string): string | undefined => {
    if (isCallerName(name)) return '';
    return name.startsWith('env.') ? values.get(name.slice('env.'.length).toLowerCase()) : undefined;
  };
  for (const [name, value] of Object.entries(headers)) {
    if (SHELL_VARIABLE.test(String(value)) || hasPlaceholder(fill(String(value), known))) {
      throw InvalidInput.at(['headers', name], NOT_FILLED);
    }
  }
}
