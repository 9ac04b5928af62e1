import type { SampleDto, SampleMessageDto } from '../../library/sample.dto.js';

export interface HistoryEntry {
  readonly id?: string;
  readonly sender: { readonly id: string };
  readonly text: string;
  readonly quote?: string;
  readonly threadId?: string;
  readonly time?: string;
  readonly truncated?: boolean;
}

/** An issue or a pull request. */
export interface Subject {
  readonly kind: string;
  readonly number: number;
  readonly title: string;
  readonly url?: string;
  readonly author?: string;
  readonly labels?: readonly string[];
  readonly state?: string;
  readonly draft?: boolean;
  readonly body: string;
}

export interface ChangedFile {
  readonly path: string;
  readonly status?: string;
  readonly additions?: number;
  readonly deletions?: number;
  readonly patch?: string;
}

export interface PullRequest {
  readonly baseSha?: string;
  readonly headSha?: string;
  readonly commitMessages: readonly string[];
  readonly files: readonly ChangedFile[];
  readonly filesTruncated: boolean;
}

/** All that could be sent about one event, before any of it is cut. */
export interface ContextParts {
  readonly currentMessage: HistoryEntry;
  /** Oldest first. */
  readonly history: readonly HistoryEntry[];
  /** The most earlier messages to send. */
  readonly historyLimit?: number;
  readonly agent?: { readonly name: string; readonly description?: string };
  /** Small facts that are sent as they are, such as `conversation`, `addressing` or `repository`. */
  readonly facts?: Readonly<Record<string, unknown>>;
  readonly subject?: Subject;
  readonly pullRequest?: PullRequest;
  /** What was already missing when it was gathered, such as `pull_request_unavailable`. */
  readonly gaps?: readonly string[];
}

export function partsOfSample({ history = [], ...current }: SampleDto): ContextParts {
  const toEntry = ({ sender = 'user', text }: SampleMessageDto): HistoryEntry => ({ sender: { id: sender }, text });
  return { currentMessage: toEntry(current), history: history.map(toEntry) };
}
