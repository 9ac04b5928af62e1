import type { Kind } from '../../../resources/kinds.js';
import type { UseDto } from '../../../resources/resource.dto.js';
import { ApiClient } from '../api-client.js';
import { CommandError, EXIT } from '../exit.js';
import { report, warn } from '../output.js';
import { agree } from '../prompt.js';
import type { GetOptions } from './get.js';
import { kindNamed, routesFor } from './kinds.js';
import type { KindRoutes } from './kind-routes.js';

export interface DeleteOptions extends GetOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

export async function remove(kindText: string, name: string, options: DeleteOptions): Promise<void> {
  const { dryRun, yes } = options;
  const kind: Kind = kindNamed(kindText);
  const routes: KindRoutes = routesFor(new ApiClient(), kind, options);
  const usedBy: UseDto[] = await routes.checkDelete(name);
  if (usedBy.length > 0) {
    const users: string[] = usedBy.map((use) => `  ${use.kind} ${use.name}`);
    warn([`These use ${kind.name} ${name}, and stop working without it:`, ...users].join('\n'));
    // With no terminal there is nobody to ask, so a script goes ahead.
    if (process.stdin.isTTY && !yes && !dryRun && !(await agree('Delete it?'))) {
      throw new CommandError(EXIT.failed, 'Nothing was deleted');
    }
  }
  if (!dryRun) await routes.delete(name);
  const result: object = { kind: kind.name, name, result: 'deleted', dryRun, usedBy };
  report(options, result, () => `${kind.name} ${name} deleted${dryRun ? ' (dry run)' : ''}`);
}
