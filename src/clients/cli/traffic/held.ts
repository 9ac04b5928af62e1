import type { EventDto } from '../../../traffic/intake/event.dto.js';
import type { HoldDto, ReleaseHeldDto } from '../../../traffic/judge/holds/hold.dto.js';
import { namespacePath } from '../api-client.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { counted, oneLine, type OutputOptions, report } from '../output.js';
import { type ListLayout, type ListOptions, postUntilDone, printNewest, requireExisting } from './requests.js';

export interface HeldOptions extends OutputOptions {
  readonly namespace: string;
  readonly binding?: string;
  readonly waitsFor?: HoldDto['waitsFor'];
  readonly all?: boolean;
  readonly to?: string[];
}

const LAYOUT: ListLayout<EventDto> = {
  headings: ['ID', 'RECEIVED', 'BINDING', 'WAITS FOR', 'REASON', 'MESSAGE'],
  whenEmpty: 'No message is held.',
  rowsOf: ({ id, createdAt, holds = [], message }) =>
    holds.map(({ binding, waitsFor, reason }) => [
      String(id),
      String(createdAt),
      binding,
      waitsFor,
      reason,
      oneLine((message as { readonly text?: string } | undefined)?.text ?? ''),
    ]),
};

export function listHeld(options: HeldOptions & ListOptions): Promise<void> {
  const { namespace, binding: heldBy, waitsFor } = options;
  return printNewest(`${namespacePath(namespace)}/events`, { status: 'held', heldBy, waitsFor }, LAYOUT, options, () =>
    requireExisting(namespace, 'Binding', heldBy),
  );
}

export async function releaseHeld(ids: readonly string[], options: HeldOptions): Promise<void> {
  const { count, missed } = await actOnHeld('release', ids, options);
  const destination: string = options.to === undefined ? 'be judged again' : options.to.join(', ');
  report(options, { count, missed }, () => `Released ${counted(count, 'message', 'messages')} to ${destination}.`);
  if (missed.length === 0) return;
  throw new CommandError(
    EXIT.failed,
    options.to === undefined
      ? `Not held for a person: ${missed.join(', ')}. One that waits for a repair is judged after it, or sent now with --to`
      : `Not held: ${missed.join(', ')}`,
  );
}

export async function dismissHeld(ids: readonly string[], options: HeldOptions): Promise<void> {
  const { count, missed } = await actOnHeld('dismiss', ids, options);
  report(options, { count, missed }, () => `Dismissed ${counted(count, 'message', 'messages')}.`);
  if (missed.length > 0) throw new CommandError(EXIT.failed, `Not held: ${missed.join(', ')}`);
}

/** `missed` lists the ids that were named and that the server did nothing with. */
async function actOnHeld(
  action: 'release' | 'dismiss',
  ids: readonly string[],
  { namespace, binding, waitsFor, all, to: agents }: HeldOptions,
): Promise<{ count: number; missed: number[] }> {
  const path: string = `${namespacePath(namespace)}/holds/${action}`;
  const selection: Partial<ReleaseHeldDto> = { binding, waitsFor, all, agents };
  if (ids.length === 0) {
    if (!(binding ?? waitsFor ?? all)) throw usageError('Give ids, --binding, --waits-for or --all');
    const count: number = await postUntilDone(path, selection);
    if (count === 0) await requireExisting(namespace, 'Binding', binding);
    return { count, missed: [] };
  }

  // One at a time, since several bindings may hold one message and a total would not show which id was missed.
  const oldestFirst: number[] = [...new Set(ids.map(parseMessageId))].toSorted((a, b) => a - b);
  const missed: number[] = [];
  for (const id of oldestFirst) {
    if ((await postUntilDone(path, { ...selection, events: [id] })) === 0) missed.push(id);
  }
  return { count: oldestFirst.length - missed.length, missed };
}

export function parseMessageId(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw usageError(`'${text}' is no id of a message. verdict held list shows them`);
  return Number(text);
}
