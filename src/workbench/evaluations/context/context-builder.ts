import { JsonText } from '../../../platform/json/json-text.js';
import { bytesOf, head, headAndTail, shareEvenly } from './cut.js';
import type { ChangedFile, HistoryEntry, ContextParts, PullRequest, Subject } from './context-parts.js';

export const MAX_HISTORY: number = 100;
const MAX_ENTRY_BYTES: number = 16 * 1024;
const MAX_DESCRIPTION_BYTES: number = 2 * 1024;
const MAX_COMMITS: number = 10;

/** How much of each part may be sent: bytes, but for `files`. */
interface PartLimits {
  readonly patches: number;
  readonly commits: number;
  readonly body: number;
  readonly files: number;
}

const FULL: PartLimits = { patches: 12 * 1024, commits: 4 * 1024, body: 8 * 1024, files: 100 };
/** What gives way, in turn, once all history has. */
const SACRIFICED: readonly (keyof PartLimits)[] = ['patches', 'commits', 'body', 'files'];

/** What the model is told, and the record says, of what was left out. */
export interface ContextNotice {
  readonly partial: boolean;
  readonly reasons: readonly string[];
  /** Earlier messages that were dropped for the budget. */
  readonly omittedMessages: number;
}

export interface Context extends ContextNotice {
  readonly state: JsonText;
  /** The earlier messages, as the state holds them. */
  readonly history: readonly JsonText[];
  readonly bytes: number;
  readonly budget: number;
  /** False when even the current message alone, which is never cut, is over the budget. */
  readonly fits: boolean;
}

/** The one context builder, for live events, previews and datasets alike. `budget` is in bytes of JSON. */
export function buildContext(parts: ContextParts, budget: number): Context {
  const limit: number = Math.min(parts.historyLimit ?? MAX_HISTORY, MAX_HISTORY);
  const history: SerializedEntry[] = parts.history.slice(Math.max(parts.history.length - limit, 0)).map(serialized);
  const gaps: string[] = [...(parts.gaps ?? []), ...(history.length < parts.history.length ? ['history_limit'] : [])];
  const whole: Context = assemble(parts, { history, omitted: 0, gaps, allowance: FULL }, budget);
  if (whole.fits) return whole;

  const trimmed = (kept: number, allowance: PartLimits): Context => {
    const omitted: number = history.length - kept;
    return assemble(
      parts,
      { history: history.slice(omitted), omitted, gaps: [...gaps, 'budget_trimmed'], allowance },
      budget,
    );
  };
  let context: Context = trimmed(0, FULL);
  if (context.fits) {
    // The estimate leaves out the reason that a cut entry adds, so it can be one entry too many.
    let kept: number = newestThatFit(history, budget - context.bytes);
    while (!(context = trimmed(kept, FULL)).fits) kept--;
    return context;
  }

  let allowance: PartLimits = FULL;
  for (const part of SACRIFICED) {
    while (!context.fits && allowance[part] > 0 && (parts.subject ?? parts.pullRequest)) {
      allowance = { ...allowance, [part]: allowance[part] >> 1 };
      context = trimmed(0, allowance);
    }
  }
  return context;
}

/** An entry is serialized once, however many selections of them are tried. */
interface SerializedEntry {
  readonly json: JsonText;
  readonly truncated?: boolean;
}

function serialized(whole: HistoryEntry): SerializedEntry {
  const entry: HistoryEntry = cutEntry(whole);
  return { json: JsonText.ofPlain(entry), truncated: entry.truncated };
}

interface Selection {
  readonly history: readonly SerializedEntry[];
  readonly omitted: number;
  readonly gaps: readonly string[];
  readonly allowance: PartLimits;
}

function assemble(parts: ContextParts, { history, omitted, gaps, allowance }: Selection, budget: number): Context {
  const reasons: Set<string> = new Set(gaps);
  if (history.some(({ truncated }) => truncated)) reasons.add('message_truncated');
  const subject: Subject | undefined = parts.subject && cutSubject(parts.subject, allowance, reasons);
  const pullRequest: PullRequest | undefined =
    parts.pullRequest && cutPullRequest(parts.pullRequest, allowance, reasons);
  const agent: ContextParts['agent'] = parts.agent && {
    name: parts.agent.name,
    description: parts.agent.description && head(parts.agent.description, MAX_DESCRIPTION_BYTES),
  };

  const notice: ContextNotice = { partial: reasons.size > 0, reasons: [...reasons], omittedMessages: omitted };
  const { facts, currentMessage } = parts;
  const sent: JsonText[] = history.map(({ json }) => json);
  const state: JsonText = JsonText.of({
    ...facts,
    agent,
    subject,
    currentMessage,
    history: sent,
    pullRequest,
    context: notice,
  });
  const bytes: number = bytesOf(state.text);
  return { ...notice, state, history: sent, bytes, budget, fits: bytes <= budget };
}

function newestThatFit(history: readonly SerializedEntry[], room: number): number {
  // The first entry needs no comma.
  let used: number = -1;
  const firstOver: number = history.toReversed().findIndex(({ json }) => (used += bytesOf(json.text) + 1) > room);
  return firstOver === -1 ? history.length : firstOver;
}

export function cutEntry(entry: HistoryEntry): HistoryEntry {
  const text: string = head(entry.text, MAX_ENTRY_BYTES);
  return text === entry.text ? entry : { ...entry, text, truncated: true };
}

function cutSubject(subject: Subject, allowance: PartLimits, reasons: Set<string>): Subject {
  const body: string = headAndTail(subject.body, allowance.body);
  if (body !== subject.body) reasons.add('body_truncated');
  return { ...subject, body };
}

function cutPullRequest(full: PullRequest, allowance: PartLimits, reasons: Set<string>): PullRequest {
  const commitMessages: string[] = shareEvenly(full.commitMessages.slice(0, MAX_COMMITS), allowance.commits);
  if (full.commitMessages.some((message, index) => message !== commitMessages[index])) reasons.add('commits_truncated');

  const listed: readonly ChangedFile[] = full.files.slice(0, allowance.files);
  const patches: string[] = shareEvenly(
    listed.map(({ patch = '' }) => patch),
    allowance.patches,
  );
  const filesTruncated: boolean = full.filesTruncated || listed.length < full.files.length;
  if (filesTruncated || listed.some(({ patch = '' }, index) => patch !== patches[index])) reasons.add('diff_truncated');

  const files: ChangedFile[] = listed.map((file, index) => ({ ...file, patch: patches[index] || undefined }));
  return { ...full, commitMessages: commitMessages.filter(Boolean), files, filesTruncated };
}
