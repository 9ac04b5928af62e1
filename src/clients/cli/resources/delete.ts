import type { Kind } from '../../../resources/kinds.js';
import { ApiClient } from '../api-client.js';
import { CommandError, EXIT } from '../exit.js';
import { report, warn } from '../output.js';
import { agree } from '../prompt.js';
import type { GetOptions } from './get.js';
import type { KindRoutes } from './kind-routes.js';
import { kindNamed, routesFor } from './kinds.js';

export interface DeleteOptions extends GetOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

export async function remove(kindText: string, name: string, options: DeleteOptions): Promise<void> {
  const { dryRun, yes } = options;
  const kind: Kind = kindNamed(kindText);
  const routes: KindRoutes = routesFor(new ApiClient(), kind, options);
  const { usedBy, warning } = await routes.checkDelete(name);
  if (usedBy.length > 0) {
    const users: string[] = usedBy.map((use) => `  ${use.kind} ${use.name}`);
    warn([`These use ${kind.name} ${name}, and stop working without it:`, ...users].join('\n'));
  }
  if (warning !== undefined) warn(warning);
  // With no terminal there is nobody to ask, so a script goes ahead.
  const asks: boolean = (usedBy.length > 0 || warning !== undefined) && process.stdin.isTTY && !yes && !dryRun;
  if (asks && !(await agree('Delete it?'))) throw new CommandError(EXIT.failed, 'Nothing was deleted');
  if (!dryRun) await routes.delete(name);
  const result: object = { kind: kind.name, name, result: 'deleted', dryRun, usedBy, warning };
  report(options, result, () => `${kind.name} ${name} deleted${dryRun ? ' (dry run)' : ''}`);
}
