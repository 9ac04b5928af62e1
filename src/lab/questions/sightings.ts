import type { CallingApp } from '../../gateway/apps/app.js';
import type { AnsweredCall } from '../../gateway/decisions/calls/app-calls.js';
import type { Question } from '../../gateway/decisions/question.js';
import { stringifyJson } from '../../platform/json/json-text.js';
import { referenceTo } from '../../workbench/library/versions/changes.js';
import { Buckets } from './buckets.js';
import { type Answerer, OTHER_WORDINGS } from './found-question.entity.js';

/** Callers who put data in a question's wording would otherwise make a group with every call. */
const MAX_WORDINGS: number = 200;
/** So that one such question leaves room for the App's others. */
const MAX_WORDINGS_OF_A_NAME: number = 20;
const MAX_WORDING_LENGTH: number = 256 * 1024;
const MAX_NAME_KEPT: number = 200;
const MAX_ANSWERERS: number = 20;

/** The answers to one wording since the last write. */
export interface Sighting {
  readonly wording: string;
  readonly name: string;
  readonly question: string | null;
  readonly buckets: number[];
  readonly answerers: Answerer[];
  readonly firstSeenAt: Date;
  lastSeenAt: Date;
}

/** What one App has asked since the last write. */
export class AppSightings {
  private readonly byWording: Map<string, Sighting & { readonly scale?: Buckets }> = new Map();

  constructor(readonly app: Pick<CallingApp, 'id' | 'namespaceId'>) {}

  get all(): Sighting[] {
    return [...this.byWording.values()];
  }

  /** Says about how much more it now holds, in characters. */
  add({ model, answeredBy, questions, answers }: AnsweredCall): number {
    const now: Date = new Date();
    let added: number = answers.length;
    for (const { name, wording, answer } of answers) {
      if (!this.byWording.has(wording)) added += this.begin(name, wording, questions.get(name)!, now);
      const sighting: Sighting & { readonly scale?: Buckets } = this.byWording.get(wording) ?? this.others(now);
      const { buckets, answerers, scale } = sighting;
      sighting.lastSeenAt = now;
      buckets.push(scale?.indexOf(answer) ?? 0);
      const version: string | null = answeredBy?.slice(0, MAX_NAME_KEPT).toWellFormed() ?? null;
      const place: number = answerers.findIndex(
        (each) => each.version === version && each.model.name === model.name && each.model.type === model.type,
      );
      const lastSeenAt: number = now.getTime();
      if (place !== -1) answerers[place] = { ...answerers[place]!, lastSeenAt };
      else if (answerers.length < MAX_ANSWERERS)
        answerers.push({ model: referenceTo(model), version, firstSeenAt: lastSeenAt, lastSeenAt });
    }
    return added;
  }

  /** It takes twice the cap, since some of these may be stored already and some not. */
  private begin(givenName: string, wording: string, asked: Question, now: Date): number {
    if (this.byWording.size >= 2 * MAX_WORDINGS) return 0;
    const name: string = givenName.slice(0, MAX_NAME_KEPT).toWellFormed();
    if (this.all.filter((each) => each.name === name).length >= 2 * MAX_WORDINGS_OF_A_NAME) return 0;
    const question: string = stringifyJson(asked);
    if (question.length > MAX_WORDING_LENGTH) return 0;
    this.byWording.set(wording, { wording, name, question, ...unanswered(now), scale: new Buckets(asked) });
    return question.length;
  }

  private others(now: Date): Sighting & { readonly scale?: Buckets } {
    if (!this.byWording.has(OTHER_WORDINGS)) this.byWording.set(OTHER_WORDINGS, asOtherWordings(unanswered(now)));
    return this.byWording.get(OTHER_WORDINGS)!;
  }
}

type Counted = Omit<Sighting, 'wording' | 'name' | 'question'>;

function unanswered(now: Date): Counted {
  return { buckets: [], answerers: [], firstSeenAt: now, lastSeenAt: now };
}

export function asOtherWordings({ buckets, firstSeenAt, lastSeenAt }: Counted): Sighting {
  const counted: Counted = { buckets: buckets.map(() => 0), answerers: [], firstSeenAt, lastSeenAt };
  return { wording: OTHER_WORDINGS, name: '', question: null, ...counted };
}

export function hasRoomFor({ name }: Sighting, stored: readonly Pick<Sighting, 'wording' | 'name'>[]): boolean {
  const grouped: readonly Pick<Sighting, 'name'>[] = stored.filter(({ wording }) => wording !== OTHER_WORDINGS);
  return grouped.length < MAX_WORDINGS && grouped.filter((each) => each.name === name).length < MAX_WORDINGS_OF_A_NAME;
}

export function withAnswerers(known: readonly Answerer[], seen: readonly Answerer[]): Answerer[] {
  const keyOf = ({ model, version }: Answerer): string => JSON.stringify([model, version]);
  const all: Map<string, Answerer> = new Map(known.map((each) => [keyOf(each), each]));
  for (const each of seen) all.set(keyOf(each), { ...each, firstSeenAt: (all.get(keyOf(each)) ?? each).firstSeenAt });
  return [...all.values()].slice(-MAX_ANSWERERS);
}
