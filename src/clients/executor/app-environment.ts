import type { RouteAccess } from './launcher.js';

type Variables = Readonly<Record<string, string | undefined>>;

/** Verdict's own settings, provider keys by their usual names, and any route that this process was itself given. */
const WITHHELD: readonly string[] = ['VERDICT_*', 'DATABASE_URL', '*_API_KEY', 'WEWORK_DECISION_*'];

export interface EnvironmentOptions {
  /** The user's login. A variable that holds it is withheld, whatever its name and even if it is to be kept. */
  readonly token?: string;
  /** Names to pass on although they look like secrets, such as the app's own key for another service. */
  readonly keep?: readonly string[];
}

/** An app's environment: the host's, less every login and provider key, plus the app's route if it has one. */
export function appEnvironment(
  inherited: Variables,
  access: RouteAccess,
  { token, keep = [] }: EnvironmentOptions = {},
): Record<string, string | undefined> {
  const patterns: string[] = [...WITHHELD, ...(inherited.VERDICT_KEY_VARIABLES?.match(/[\w*]+/g) ?? [])];
  const secretName: RegExp = new RegExp(`^(${patterns.join('|').replaceAll('*', '.*')})$`, 'i');
  const passes = ([name, value]: [string, string | undefined]): boolean =>
    !(token && value?.includes(token)) && (keep.includes(name) || !secretName.test(name));

  return {
    ...Object.fromEntries(Object.entries(inherited).filter(passes)),
    ...(access.baseUrl !== null && {
      WEWORK_DECISION_ROUTER_BASE_URL: access.baseUrl,
      WEWORK_DECISION_ROUTER_PROTOCOL_VERSION: String(access.protocolVersion),
    }),
  };
}
