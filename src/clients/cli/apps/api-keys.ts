import type { ApiKeyDto, NewApiKeyDto } from '../../../identity/accounts/api-keys.controller.js';
import type { Page } from '../../../platform/validation/paging.js';
import { ApiClient } from '../api-client.js';
import { type OutputOptions, report, table } from '../output.js';

const KEYS: string = '/api/api-keys';

export interface NewKeyOptions extends OutputOptions {
  readonly executeOnly?: boolean;
  readonly expires?: string;
}

export async function listKeys(options: OutputOptions): Promise<void> {
  const page: Page<ApiKeyDto> = await new ApiClient().get(KEYS);
  const rows: string[][] = page.items.map((key) => [
    String(key.id),
    key.name,
    `${key.hint}…`,
    key.scope,
    key.expires_at ?? 'never',
    key.last_used_at ?? 'never',
  ]);
  report(options, page, () =>
    rows.length === 0
      ? 'You have no API key.'
      : table([['ID', 'NAME', 'KEY', 'SCOPE', 'EXPIRES', 'LAST USED'], ...rows]),
  );
}

export async function createKey(name: string, options: NewKeyOptions): Promise<void> {
  const wanted: object = { name, scope: options.executeOnly ? 'execute' : 'full', expires_at: options.expires };
  const made: NewApiKeyDto = await new ApiClient().post(KEYS, wanted);
  report(options, made, () => made.key);
}

export async function revokeKey(id: number, options: OutputOptions): Promise<void> {
  await new ApiClient().send('DELETE', `${KEYS}/${id}`);
  report(options, { id }, () => `Key ${id} is revoked.`);
}
