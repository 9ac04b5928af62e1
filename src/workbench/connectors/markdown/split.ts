import { type Segment, segmentsOf } from './segments.js';

/** Where a part may end, best first. */
const BREAKS: readonly string[] = ['\n\n', '\n', ' '];
/** No real fence is longer. Repeating one that is could leave a part no room for anything else. */
const MAX_FENCE_LENGTH: number = 40;

/**
 * Splits Markdown into parts of which none is longer than `maxLength` once it is rendered. A code block that is cut is
 * closed, and opened again in the next part.
 */
export function splitMarkdown(markdown: string, maxLength: number, render: (part: string) => string): string[] {
  const parts: string[] = [];
  let rest: string = markdown;
  let room: number = maxLength;
  while (rest !== '') {
    const [part, after] = cut(rest, room);
    const { length } = render(part);
    if (length > maxLength) {
      room = Math.floor((Math.min(room, part.length) * maxLength) / length);
      continue;
    }
    if (part.trim() !== '') parts.push(part);
    [rest, room] = [after, maxLength];
  }
  return parts;
}

function cut(text: string, room: number): [part: string, rest: string] {
  if (text.length <= room) return [text, ''];
  const [part, rest] = atBreak(text, room);
  const last: Segment = [...segmentsOf(part)].at(-1)!;
  if (last.kind !== 'code block' || last.isClosed) return [part, rest];

  const { prefix, marker, language } = last.fence;
  const fence: string = prefix.replace(/[^\s>]/g, ' ') + marker;
  if (fence.length + language.length > MAX_FENCE_LENGTH) return [part, rest];
  return [`${part}\n${fence}`, `${fence}${language}\n${rest}`];
}

function atBreak(text: string, room: number): [part: string, rest: string] {
  for (const separator of BREAKS) {
    const at: number = text.lastIndexOf(separator, room);
    if (at > room / 2) return [text.slice(0, at), text.slice(at + separator.length)];
  }
  const end: number = text.codePointAt(room - 1)! > 0xffff ? room - 1 : room;
  return [text.slice(0, end), text.slice(end)];
}
