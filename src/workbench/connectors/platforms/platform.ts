import type { HistoryEntry, PullRequest } from '../../evaluations/context/context-parts.js';
import type { ConnectorState } from '../connector.js';
import type { Amendment, IncomingEvent, RepositoryFacts } from '../incoming-event.js';
import type { OutgoingReply, Posted } from '../platform-exchanges.js';
import type { HookRequest } from './hook-request.js';
import type { PlatformClient } from './platform-client.js';

/** The fields of a connector that only some platforms have. */
export type PlatformField = 'botUserId' | 'baseUrl' | 'token' | 'replyUrl';
export const PLATFORM_FIELDS: readonly PlatformField[] = ['botUserId', 'baseUrl', 'token', 'replyUrl'];

/** What a genuine request turned out to hold. */
export type HookContent =
  | { readonly kind: 'event'; readonly event: IncomingEvent }
  | ({ readonly kind: 'amendment' } & Amendment)
  | { readonly kind: 'ignored'; readonly cause: string; readonly challenge?: string };

export interface Changes extends PullRequest {
  /** Whether the host left out a patch, or gave more than is read. */
  readonly lacksPatches: boolean;
}

/** What is read from a code host's API. Each call rejects if the host fails. */
export interface CodeHost {
  /** The newest comments, oldest first. */
  comments(client: PlatformClient, repository: RepositoryFacts): Promise<HistoryEntry[]>;
  changes(client: PlatformClient, repository: RepositoryFacts): Promise<Changes>;
  /** Whether the user may push to the repository. */
  hasWriteAccess(client: PlatformClient, repository: RepositoryFacts, login: string): Promise<boolean>;
}

/** How agents' replies are written for a platform, and posted there. */
export interface Replies {
  /** Turns an agent's Markdown into the platform's own markup. */
  readonly render?: (markdown: string) => string;
  /** The most that one message may hold once it is rendered, in UTF-16 units. A longer reply is split. */
  readonly maxLength?: number;
  /** The least time between two posts in one thread. */
  readonly pauseMs?: number;
  /** Asks whether a message is gone, since the event that says so may be late, lost or never sent. */
  readonly isDeleted?: (client: PlatformClient, message: IncomingEvent) => Promise<boolean>;
  /** Posts one message, whose text has been rendered. */
  post(client: PlatformClient, reply: OutgoingReply): Promise<Posted>;
}

/** One platform's formats. It only translates: secrets, storage, deadlines and retries are handled around it. */
export interface Platform {
  readonly carries: ConnectorState['carries'];
  readonly fields: readonly PlatformField[];
  readonly api?: {
    /** What the paths of its API are appended to, unless it has no public host and none was given. */
    root(baseUrl: string | undefined): string | undefined;
    headers(token: string): Record<string, string>;
  };
  readonly host?: CodeHost;
  readonly replies?: Replies;

  /** Throws unless the request proves that it knows the secret. */
  verify(request: HookRequest, secret: string): void;
  /** `account` is the one that our agents speak as. */
  read(request: HookRequest, account: string | undefined): HookContent;
}

/** A platform switches off a hook that keeps failing, so what we have no use for is still acknowledged. */
export function unused(what: string | undefined): HookContent {
  const name: string = /^[\w .-]{1,60}$/.test(what ?? '') ? `'${what}'` : 'unknown';
  return { kind: 'ignored', cause: `The signature is right, but ${name} events hold no message to judge` };
}
