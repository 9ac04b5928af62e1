import { type Segment, segmentsOf } from '../../markdown/segments.js';

// GitLab carries out a line such as `/merge` with the token's rights, if the line starts with the slash and is not in
// what its own parser takes for code.

const COMMAND_IN_PROSE: RegExp = /(?<=\n {0,3})(?=\/[^\s/]+(?:\s|$))/g;
const COMMAND_IN_CODE: RegExp = /\n(?=\/[^\s/]+(?:\s|$))/g;
/** HTML, GitLab's `>>>` quotes and stray fences can each change which of the later fences open a block. */
const UNSETTLES_FENCES: RegExp = /\n[ \t]*(?:<|>>>)|```|~~~/;

/** The same Markdown to a reader, with no line that GitLab would carry out. */
export function withoutQuickActions(markdown: string): string {
  let areFencesCertain: boolean = true;
  let inert: string = '';
  // GitLab drops every carriage return before it looks.
  for (const segment of segmentsOf(`\n${markdown.replaceAll('\r', '')}`)) {
    const { kind, text } = segment;
    areFencesCertain &&= kind === 'code block' ? isPlainBlock(segment) : !UNSETTLES_FENCES.test(text);
    if (kind === 'prose') inert += text.replace(COMMAND_IN_PROSE, '\\');
    else inert += kind === 'code block' && areFencesCertain ? text : indented(segment);
  }
  return inert.slice(1);
}

function isPlainBlock(segment: Segment): boolean {
  return segment.kind === 'code block' && segment.fence.prefix === '' && segment.fence.marker.startsWith('`');
}

/** Markdown drops a space at the start of a line in a code span, and in a block whose fence is indented as far. */
function indented(code: Segment): string {
  const spaced: string = code.text.replace(COMMAND_IN_CODE, '\n ');
  const needsFenceIndented: boolean = code.kind === 'code block' && code.fence.prefix === '' && spaced !== code.text;
  return needsFenceIndented ? ` ${code.text.replaceAll('\n', '\n ')}` : spaced;
}
