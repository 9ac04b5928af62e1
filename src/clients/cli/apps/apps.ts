import type { AppSpec } from '../../../gateway/apps/app.js';
import type { AppStatusDto } from '../../../workbench/apps/app.dto.js';
import { ApiClient, namespacePath } from '../api-client.js';
import { type OutputOptions, report, table, warn } from '../output.js';

export interface TeamOptions extends OutputOptions {
  readonly namespace: string;
}

export interface RenewOptions extends TeamOptions {
  readonly grace: number;
}

interface ShownApp {
  readonly metadata: { readonly name: string };
  readonly spec: AppSpec;
  readonly status: AppStatusDto;
}

export function dollarsIn(dollars: number | null): string {
  return dollars === null ? '-' : `$${dollars.toFixed(9).replace(/0{1,7}$/, '')}`;
}

export async function listApps(options: TeamOptions): Promise<void> {
  const api: ApiClient = new ApiClient();
  // The list is empty, and no error, for a team that is not the user's.
  await api.get(`${namespacePath(options.namespace)}/balance`);
  const { items } = await api.get<{ items: ShownApp[] }>(`${namespacePath(options.namespace)}/apps`);
  report(options, { items }, () =>
    items.length === 0
      ? 'There is no App. Make one with verdict apply.'
      : table([['NAME', 'STATE', 'PERIOD', 'CALLS', 'COST', 'LAST USED'], ...items.map(rowOf)]),
  );
  for (const { metadata, status } of options.json ? [] : items) {
    for (const remark of [...status.problems, ...(status.warnings ?? [])]) warn(`${metadata.name}: ${remark}`);
  }
}

export async function renewApp(name: string, options: RenewOptions): Promise<void> {
  const path: string = `${namespacePath(options.namespace)}/apps/${encodeURIComponent(name)}/renew-secrets`;
  const { status } = await new ApiClient().post<ShownApp>(path, { graceSeconds: options.grace });
  const { secrets, oldTokenExpiresAt } = status;
  report(options, { token: secrets!.token, oldTokenExpiresAt }, () => secrets!.token!);
  if (options.json) return;
  warn(
    oldTokenExpiresAt
      ? `The old token works until ${String(oldTokenExpiresAt)}.`
      : 'The old token has stopped working.',
  );
}

function rowOf({ metadata, spec: { budget }, status: { state, spent, lastUsedAt } }: ShownApp): string[] {
  return [
    metadata.name,
    state,
    spent.period,
    `${spent.calls}${budget?.calls === undefined ? '' : ` of ${budget.calls}`}`,
    `${dollarsIn(spent.dollars)}${budget?.dollars === undefined ? '' : ` of ${dollarsIn(budget.dollars)}`}`,
    String(lastUsedAt ?? 'never'),
  ];
}
