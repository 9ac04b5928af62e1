import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { useApi } from '../../../api/queries';
import { useSession } from '../../../session/session';
import { useAction } from '../../../ui/action';
import {
  type Queue,
  QUEUE_PAGE_SIZE,
  type QueueItem,
  type QueueName,
  queueOf,
  type QueuePage,
  type Undo,
} from './queues';

/** What was done with one message. */
export interface Handled {
  readonly item: QueueItem;
  /** Undefined for a pass. */
  readonly label?: string;
  readonly saving?: Promise<Undo>;
}

interface Labelling {
  /** The messages still to come, the current one first. Its data is undefined while there may be more. */
  readonly query: Pick<UseQueryResult, 'error' | 'refetch'> & { readonly data: QueueItem[] | undefined };
  readonly last: Handled | undefined;
  readonly passes: number;
  readonly handle: (item: QueueItem, label?: string) => void;
  readonly undo: () => void;
  readonly offerPassedAgain: () => void;
}

/** A way through a queue. It moves on before a label is saved, so that the next key is never taken for the last message. */
export function useLabelling(dataset: string, name: QueueName): Labelling {
  const { namespace } = useSession();
  const queue: Queue = queueOf(name, { namespace, name: dataset });
  const [handled, setHandled] = useState<readonly Handled[]>([]);
  // The server may put another message first at any time. The one on screen stays, as do those that were undone.
  const [pinned, setPinned] = useState<readonly QueueItem[]>([]);
  const passed: Handled[] = handled.filter(({ label }) => label === undefined);
  // What was passed stays in the server's queue, so there is always a page more than that.
  const pages: number = Math.ceil(passed.length / QUEUE_PAGE_SIZE) + 1;
  const { data, error, refetch } = useApi<QueuePage[]>(
    ['queue', namespace, dataset, name, pages],
    async () => ({ data: await Promise.all(Array.from({ length: pages }, (_, index) => queue.load(index + 1))) }),
    { placeholderData: (previous) => previous, gcTime: 0 },
  );
  const skipped: Set<number> = new Set([...handled.map(({ item }) => item), ...pinned].map(({ id }) => id));
  const coming: QueueItem[] = [
    ...pinned,
    ...(data ?? []).flatMap(({ items }) => items).filter(({ id }) => !skipped.has(id)),
  ];
  if (pinned.length === 0 && coming.length > 0) setPinned([coming[0]!]);

  const bringBack = (item: QueueItem): void => {
    setHandled((all) => all.filter((each) => each.item.id !== item.id));
    setPinned((all) => [item, ...all.filter(({ id }) => id !== item.id)]);
  };
  const { mutate: awaitSave } = useAction(({ item, saving }: Handled) =>
    saving!.catch((failure: unknown) => {
      bringBack(item);
      throw failure;
    }),
  );
  const {
    mutate: takeBack,
    isPending: isUndoing,
    variables: undoing,
  } = useAction(async ({ item, saving }: Handled) => {
    await (
      await saving
    )?.();
    bringBack(item);
  });

  const last: Handled | undefined = handled.at(-1);
  const isLoading: boolean =
    data === undefined || (coming.length === 0 && data[0]!.total > data.length * QUEUE_PAGE_SIZE);
  return {
    query: { data: isLoading ? undefined : coming, error, refetch },
    last,
    passes: passed.length,
    handle(item, label): void {
      // An undo that is under way is about to change the message on screen.
      if (isUndoing && handled.includes(undoing!)) return;
      const done: Handled = { item, label, saving: label === undefined ? undefined : queue.label(item.id, label) };
      setHandled([...handled, done]);
      setPinned(pinned.filter(({ id }) => id !== item.id));
      if (done.saving) awaitSave(done);
    },
    undo(): void {
      if (last?.saving) takeBack(last);
      else if (last) bringBack(last.item);
    },
    offerPassedAgain: () => setHandled(handled.filter((each) => !passed.includes(each))),
  };
}
