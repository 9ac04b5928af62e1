import { segmentsOf } from '../../markdown/segments.js';

const ZERO_WIDTH_SPACE: string = '\u200b';
const MENTION_START: RegExp = /<(?=@\w|!(?:channel|here|everyone|group|subteam))/gi;
/** An address in angle brackets and an escaped backslash are matched only to be kept. */
const ANGLE_BRACKET: RegExp = /(<https?:\/\/[^\s<>|]+>|\\\\)|\\?</g;
/** Slack can make a mention of a bare `@here`, and writes a link as `<target|label>`, which a mention is too. */
const BARE_MENTION: RegExp = /@(?=(?:channel|here|everyone)\b)|\]\([ \t]*(?=[@!])/gi;

/** An agent's Markdown, as `markdown_text` that notifies nobody. */
export function toSlackMarkdown(markdown: string): string {
  return [...segmentsOf(markdown)].map(({ kind, text }) => (kind === 'prose' ? inProse(text) : inCode(text))).join('');
}

function inProse(text: string): string {
  return text
    .replace(ANGLE_BRACKET, (_match, kept?: string) => kept ?? '&lt;')
    .replace(BARE_MENTION, `$&${ZERO_WIDTH_SPACE}`);
}

/** An entity would show as it is written here, and Slack may not agree that this is code. */
function inCode(text: string): string {
  return text.replace(MENTION_START, `<${ZERO_WIDTH_SPACE}`);
}
