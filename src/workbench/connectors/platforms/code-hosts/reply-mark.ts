import type { OutgoingReply } from '../../platform-exchanges.js';

// A token is often a person's own, so a comment's author does not say whether it is an agent's reply. A mark that
// Markdown hides does.
const MARK: RegExp = /^<!-- verdict:(\w{1,100}) -->\s*/;

/** First, where no unclosed code fence can make it visible. */
export function withMark({ id, text }: Pick<OutgoingReply, 'id' | 'text'>): string {
  return `<!-- verdict:${id} -->\n\n${text}`;
}

export function withoutMark(body: string): { text: string; replyId?: string } {
  return { text: body.replace(MARK, ''), replyId: MARK.exec(body)?.[1] };
}
