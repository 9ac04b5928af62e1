import type { Kind } from '../../../resources/kinds.js';
import type { UseDto } from '../../../resources/resource.dto.js';
import { ApiClient } from '../api-client.js';
import { CommandError, EXIT } from '../exit.js';
import { report, warn } from '../output.js';
import { agree } from '../prompt.js';
import type { GetOptions } from './get.js';
import { kindNamed, storeFor } from './kinds.js';
import type { Store } from './stores.js';

export interface DeleteOptions extends GetOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

export async function remove(kindText: string, name: string, options: DeleteOptions): Promise<void> {
  const { dryRun, yes } = options;
  const kind: Kind = kindNamed(kindText);
  const store: Store = storeFor(new ApiClient(), kind, options);
  const usedBy: UseDto[] = await store.checkDelete(name);
  if (usedBy.length > 0) {
    const users: string[] = usedBy.map((use) => `  ${use.kind} ${use.name}`);
    warn([`These use ${kind.name} ${name}, and stop working without it:`, ...users].join('\n'));
    // A script has nobody to ask, and meant what it said.
    if (process.stdin.isTTY && !yes && !dryRun && !(await agree('Delete it?'))) {
      throw new CommandError(EXIT.failed, 'Nothing was deleted');
    }
  }
  if (!dryRun) await store.delete(name);
  const result: object = { kind: kind.name, name, result: 'deleted', dryRun, usedBy };
  report(options, result, () => `${kind.name} ${name} deleted${dryRun ? ' (dry run)' : ''}`);
}
