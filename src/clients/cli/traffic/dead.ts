import type { DeadLetterSelectionDto, DeliveryDto } from '../../../traffic/deliver/delivery.dto.js';
import { namespacePath } from '../api-client.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { counted, oneLine, type OutputOptions, report } from '../output.js';
import { type ListLayout, type ListOptions, postUntilDone, printNewest, requireExisting } from './requests.js';

export interface DeadOptions extends OutputOptions {
  readonly namespace: string;
  readonly agent?: string;
  readonly all?: boolean;
}

const LAYOUT: ListLayout<DeliveryDto> = {
  headings: ['ID', 'CREATED', 'AGENT', 'ATTEMPTS', 'LAST ERROR'],
  whenEmpty: 'There are no dead letters.',
  rowsOf: ({ id, createdAt, agent, attempts, lastError }) => [
    [id, String(createdAt), agent, String(attempts), oneLine(lastError ?? '')],
  ],
};

export function listDead(options: DeadOptions & ListOptions): Promise<void> {
  const { namespace, agent } = options;
  return printNewest(`${namespacePath(namespace)}/deliveries`, { status: 'dead', agent }, LAYOUT, options, () =>
    requireExisting(namespace, 'Agent', agent),
  );
}

export function resendDead(ids: readonly string[], options: DeadOptions): Promise<void> {
  return actOnDead('redeliver', ids, options, (letters) => `Queued ${letters} to be sent again.`);
}

export function dismissDead(ids: readonly string[], options: DeadOptions): Promise<void> {
  return actOnDead('dismiss', ids, options, (letters) => `Dismissed ${letters}.`);
}

async function actOnDead(
  action: 'redeliver' | 'dismiss',
  given: readonly string[],
  options: DeadOptions,
  describe: (letters: string) => string,
): Promise<void> {
  const { namespace, agent, all } = options;
  const ids: string[] = [...new Set(given)];
  if (ids.length === 0 && !(agent ?? all)) throw usageError('Give ids, --agent or --all');

  const selection: Partial<DeadLetterSelectionDto> = { ids: ids.length > 0 ? ids : undefined, agent, all };
  const count: number = await postUntilDone(`${namespacePath(namespace)}/deliveries/${action}`, selection);
  if (count === 0) await requireExisting(namespace, 'Agent', agent);
  report(options, { count }, () => describe(counted(count, 'dead letter', 'dead letters')));
  if (count < ids.length) {
    throw new CommandError(EXIT.failed, `${ids.length - count} of the ${ids.length} ids named no dead letter`);
  }
}
