import type { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { type JsonObject, JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import type { CallOutcome } from '../apps/app-call.js';
import type { CallResult } from '../billing/meter.js';
import { parseUsage, type Usage } from '../billing/usage.js';
import type { ExecutionError } from '../decisions/execution-error.js';
import { rejectionOf } from '../decisions/provider-failure.js';
import { writtenTokensIn } from './chat-forecast.js';
import { MAX_CHAT_BYTES } from './chat.dto.js';

/** Chat fails in the same ways as a decision, and says so under its own name. */
export function chatMessageOf({ message }: Error): string {
  return message.replace(/^Decision /, 'Chat ');
}

/** A provider's server-sent events on their way to the caller, read for their usage and their errors. */
export class ChatStream {
  private usage: Usage | undefined;
  private answeredBy: string | undefined;
  private writtenTokens: number = 0;
  private rejection: ExecutionError | undefined;
  private isWhole: boolean = false;

  /** `hidesUsage` drops the event that holds only usage, for a caller who did not ask for one. */
  constructor(
    private readonly events: Readable,
    private readonly hidesUsage: boolean,
  ) {}

  /** How the call would be billed if it ended now. */
  end(hasCallerGone: boolean): CallResult {
    const { usage, writtenTokens, answeredBy } = this;
    const cause: string = this.rejection?.code ?? (hasCallerGone ? 'caller_gone' : 'upstream_rejected');
    const outcome: CallOutcome = { answeredBy, error: this.isWhole ? undefined : cause };
    const isPayable: boolean = this.rejection === undefined || usage !== undefined || writtenTokens > 0;
    return { isPayable, usage, failed: !this.isWhole, likelyOutputTokens: Math.ceil(writtenTokens), outcome };
  }

  /** The status is long gone when a stream fails, so a last event tells the caller that the answer is not whole. */
  async *relay(): AsyncGenerator<string> {
    try {
      for await (const lines of linesOf(this.events)) {
        const passed: string = lines.filter((line) => this.rejection === undefined && this.passes(line)).join('');
        if (passed !== '') yield passed;
        if (this.rejection === undefined) continue;
        yield errorEvent(chatMessageOf(this.rejection), this.rejection.code);
        return;
      }
      this.isWhole = true;
    } catch {
      yield errorEvent('Chat upstream broke off its answer', 'upstream_rejected');
    }
  }

  private passes(line: string): boolean {
    if (!line.startsWith('data:')) return true;
    const data: string = line.slice('data:'.length).trim();
    // A client may hang up on reading this, before the provider has.
    if (data === '[DONE]') return (this.isWhole = true);

    const event: JsonObject = objectIn(data);
    this.usage = parseUsage(event.usage) ?? this.usage;
    if (typeof event.model === 'string') this.answeredBy = event.model;
    this.writtenTokens += writtenTokensIn(event);
    if (event.error) {
      this.rejection = rejectionOf({ status: 200, headers: {}, body: Buffer.from(data) });
      return false;
    }
    return !(this.hidesUsage && event.usage && Array.isArray(event.choices) && event.choices.length === 0);
  }
}

/** The whole lines that each chunk completes, with their ends. */
async function* linesOf(stream: Readable): AsyncGenerator<string[]> {
  const decoder: TextDecoder = new TextDecoder();
  let unfinished: string = '';
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    const text: string = decoder.decode(chunk, { stream: true });
    const end: number = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    if (end > 0) yield (unfinished + text.slice(0, end)).split(/(?<=\n|\r(?!\n))/);
    unfinished = end > 0 ? text.slice(end) : unfinished + text;
    if (unfinished.length > MAX_CHAT_BYTES) throw new RangeError('An event is too long');
  }
  yield [unfinished];
}

function objectIn(data: string): JsonObject {
  try {
    return objectOrEmpty(JsonText.parse(data).value);
  } catch {
    return {};
  }
}

function errorEvent(message: string, code: string): string {
  return `\n\ndata: ${JSON.stringify({ error: { message, type: 'server_error', code } })}\n\n`;
}
