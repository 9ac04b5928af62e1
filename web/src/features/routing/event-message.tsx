import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { addressOf } from '../../resources/links';
import { Named } from '../../ui/named';
import { useWords, type Words } from './words';

type Event = Schemas['EventDto'];

const TEXT_SHOWN: number = 160;

/** How much is shown before a match that lies deep in a message. */
const LEAD: number = 40;

const COLOURS: Readonly<Record<Event['status'], string>> = {
  pending: 'indigo',
  held: 'yellow',
  settled: 'gray',
  posting: 'indigo',
  posted: 'green',
  failed: 'red',
};

/** A row's first cell: the message, linked to its story, over where it came from. */
export function EventMessage({ event, sought }: { event: Event; sought?: string }): ReactNode {
  const t: Words = useWords();
  const { id, connector, conversation, message } = event;
  return (
    <Named
      name={message?.text ? excerptOf(message.text, sought) : t.noText}
      to={addressOf.story(id)}
      detail={[connector, conversation?.name ?? conversation?.id, message?.sender.id].filter(Boolean).join(' · ')}
    />
  );
}

export function EventBadge({ status }: Pick<Event, 'status'>): ReactNode {
  return <Badge color={COLOURS[status]}>{useWords().eventStates[status]}</Badge>;
}

function excerptOf(text: string, sought: string = ''): string {
  const found: number = text.toLowerCase().indexOf(sought.toLowerCase());
  const start: number = found + sought.length > TEXT_SHOWN ? Math.max(found - LEAD, 0) : 0;
  const end: number = start + TEXT_SHOWN;
  return `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
}
