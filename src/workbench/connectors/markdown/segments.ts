// Finds the code in Markdown, in linear time. A full parser takes many seconds over some texts of a reply's length.
// Platforms' parsers differ from this and from each other, so nothing's safety may rest on where a segment ends.

export interface Fence {
  /** What stands before it on its line: an indent, a quote's `>` or a list's bullet. */
  readonly prefix: string;
  readonly marker: string;
  readonly language: string;
}

export type Segment =
  | { readonly kind: 'prose' | 'code span'; readonly text: string }
  /** From the start of its first fence's line to the end of its last, without the line break. */
  | { readonly kind: 'code block'; readonly text: string; readonly fence: Fence; readonly isClosed: boolean };

const OPENING_FENCE: RegExp = /^([ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\w*)/;
const CLOSING_FENCE: RegExp = /^([ \t>]*)(`{3,}|~{3,})[ \t\r]*$/;
/** An escaped character is matched too, so that an escaped backtick opens nothing. */
const ESCAPE_OR_SPAN: RegExp = /\\.|(?<!`)(`{1,4})(?!`)(?:(?!\n\n).)*?(?<!`)\1(?!`)/gs;

/** The texts of the segments, joined, are the Markdown. */
export function* segmentsOf(markdown: string): Generator<Segment> {
  let fence: Fence | undefined;
  let [segmentStart, lineStart] = [0, 0];
  for (const line of markdown.split('\n')) {
    const lineEnd: number = lineStart + line.length;
    if (fence === undefined) {
      fence = fenceOpenedBy(line);
      if (fence !== undefined) {
        yield* proseAndSpans(markdown.slice(segmentStart, lineStart));
        segmentStart = lineStart;
      }
    } else if (closes(line, fence)) {
      yield { kind: 'code block', text: markdown.slice(segmentStart, lineEnd), fence, isClosed: true };
      [fence, segmentStart] = [undefined, lineEnd];
    }
    lineStart = lineEnd + 1;
  }
  const text: string = markdown.slice(segmentStart);
  if (fence === undefined) yield* proseAndSpans(text);
  else yield { kind: 'code block', text, fence, isClosed: false };
}

function fenceOpenedBy(line: string): Fence | undefined {
  const match: RegExpExecArray | null = OPENING_FENCE.exec(line);
  return match === null ? undefined : { prefix: match[1]!, marker: match[2]!, language: match[3]! };
}

function closes(line: string, { prefix, marker }: Fence): boolean {
  const [, indent = '', closing = ''] = CLOSING_FENCE.exec(line) ?? [];
  if (!closing.startsWith(marker)) return false;
  return prefix === '' ? /^ {0,3}$/.test(indent) : indent.length <= prefix.length + 3;
}

function* proseAndSpans(text: string): Generator<Segment> {
  let start: number = 0;
  for (const { 0: span, 1: backticks, index } of text.matchAll(ESCAPE_OR_SPAN)) {
    if (backticks === undefined) continue;
    yield { kind: 'prose', text: text.slice(start, index) };
    yield { kind: 'code span', text: span };
    start = index + span.length;
  }
  yield { kind: 'prose', text: text.slice(start) };
}
