import { hasPlaceholder } from '../../gateway/credentials/placeholders.js';
import { ApiError } from '../../platform/errors/api-error.js';
import type { FieldProblem } from '../../platform/errors/invalid-input.js';
import { UndecryptableSecret } from '../../platform/secrets/secret-box.js';
import { MASK } from '../../platform/secrets/stored-secrets.js';
import type { ResourceStore } from '../../resources/resource-store.js';
import type { ConnectorSpecDto } from './connector.dto.js';
import type { Connector } from './connector.js';

const MIN_GENERIC_SECRET_LENGTH: number = 16;
const SECRET_FIELDS: readonly SecretField[] = ['secret', 'token'];

/** Slack and Linear show their secret only after the connector exists, and this is a published stand-in until then. */
const STAND_IN: string = 'not-yet';

/** A variable in another tool's spelling: `$NAME`, `$(NAME)`, `%NAME%`, `{{ name }}` or `<name>`. */
const OTHER_PLACEHOLDER: RegExp = /^\s*(\$[A-Z_][A-Z\d_]*|\$\(\w+\)|%\w+%|\{\{.*\}\}|<[\w -]+>)\s*$/;

type SecretField = 'secret' | 'token';

/** Anyone can guess a placeholder. It verifies and signs nothing. */
export class PlaceholderSecret extends ApiError {
  constructor(field: SecretField) {
    super(
      401,
      'unauthenticated',
      `The connector's ${field} is a placeholder, and is not used. Save it again with the real ${field}`,
    );
  }
}

/** Decrypts a connector's secret or token, for the moment of its use. */
export function openSecret(store: ResourceStore, connector: Connector, field: SecretField): string {
  const value: string = store.secret(connector, [field])!;
  if (isPlaceholder(value) || value === STAND_IN) throw new PlaceholderSecret(field);
  return value;
}

/** Why a stored secret or token cannot be used. */
export function storedSecretProblems(store: ResourceStore, connector: Connector): string[] {
  const problems: Set<string> = new Set();
  for (const field of SECRET_FIELDS.filter((each) => connector.spec[each] !== undefined)) {
    try {
      openSecret(store, connector, field);
    } catch (error: unknown) {
      if (!(error instanceof PlaceholderSecret || error instanceof UndecryptableSecret)) throw error;
      problems.add(error.message);
    }
  }
  return [...problems];
}

/** Why a secret or a token that is being saved is refused. */
export function* newSecretProblems(
  store: ResourceStore,
  spec: ConnectorSpecDto,
  before?: Connector,
): Generator<FieldProblem> {
  const placeholders: SecretField[] = SECRET_FIELDS.filter((field) => isPlaceholder(spec[field] ?? ''));
  for (const field of placeholders)
    yield { path: [field], problem: 'must be the value itself: the server fills in no ${…} placeholder here' };

  const { platform, secret } = spec;
  const isShort: boolean = platform === 'generic' && [...secret].length < MIN_GENERIC_SECRET_LENGTH;
  if (isShort && !placeholders.includes('secret') && !isKept(store, secret, before))
    yield { path: ['secret'], problem: `must have at least ${MIN_GENERIC_SECRET_LENGTH} characters` };
}

function isPlaceholder(value: string): boolean {
  return hasPlaceholder(value) || OTHER_PLACEHOLDER.test(value);
}

/** A file that is applied again holds the stored secret itself, not the mask. */
function isKept(store: ResourceStore, secret: string, before?: Connector): boolean {
  if (secret.trim() === MASK) return true;
  if (before === undefined || storedSecretProblems(store, before).length > 0) return false;
  return openSecret(store, before, 'secret') === secret;
}
