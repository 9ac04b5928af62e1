import { warn } from './output.js';

export const OLD_URL: string = 'WEWORK_DECISION_PROXY_UPSTREAM_URL';
export const OLD_MODEL: string = 'WEWORK_DECISION_PROXY_DEFAULT_MODEL';

export function warnOfOldVariables(): void {
  const stillSet: string[] = [OLD_URL, OLD_MODEL].filter((name) => process.env[name]);
  if (stillSet.length === 0) return;
  warn(`Warning: nothing reads ${stillSet.join(' or ')} any more. Run verdict migrate-env, then unset them.`);
}
