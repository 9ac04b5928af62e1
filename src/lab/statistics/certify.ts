import { chanceOfAtLeast, fewestTrials } from './binomial.js';
import { type Cut, thinned } from './cuts.js';
import type { ThresholdPromise } from './promise.js';

/** How far the search for a sufficient number of labels goes: to about a million times the fewest possible. */
const MAX_DOUBLINGS: number = 20;
const CUTS_TO_EXTRAPOLATE: number = 200;

/** A number of matched rows at which the search for precision gets a new share of the allowed risk. */
interface Checkpoint {
  readonly matched: number;
  readonly risk: number;
}

/** The best of the cuts that can be shown to keep the promise, if any can. */
export function certifiedCut(cuts: readonly Cut[], promise: ThresholdPromise): Cut | undefined {
  return promise.metric === 'recall' ? strictestWithRecall(cuts, promise) : widestWithPrecision(cuts, promise);
}

/**
 * For cuts of which none is certified: by what factor the rows must grow, if new ones are like these. Undefined when
 * there are enough of them to see that no threshold reaches the target.
 */
export function growthNeeded(cuts: readonly Cut[], promise: ThresholdPromise): number | undefined {
  const { metric, target, confidence } = promise;
  // With no wanted row yet, they are taken to be just rare enough to have been missed.
  const wanted: number = Math.max(cuts.at(-1)?.hits ?? 0, 1);
  if (metric === 'recall') return fewestTrials(target, 1 - confidence) / wanted;

  const checkpoints: Checkpoint[] = checkpointsOf(promise);
  // Three lucky rows at the top say little. A cut is only extrapolated once it is a fair part of what could match.
  const promising: Cut[] = cuts.filter(({ matched, hits }) => hits / matched > target && hits >= wanted / 10);
  const factors: number[] = thinned(promising, CUTS_TO_EXTRAPOLATE).flatMap(({ matched, hits }) => {
    const enough: Checkpoint | undefined = checkpoints.find(
      (at) =>
        at.matched > matched &&
        chanceOfAtLeast(Math.floor((hits / matched) * at.matched), at.matched, target) <= at.risk,
    );
    return enough === undefined ? [] : enough.matched / matched;
  });
  if (factors.length > 0) return Math.min(...factors);
  return wanted < checkpoints[0]!.matched ? checkpoints[0]!.matched / wanted : undefined;
}

/** Recall only falls as a threshold rises, so one exact binomial test covers the whole search. */
function strictestWithRecall(cuts: readonly Cut[], { target, confidence }: ThresholdPromise): Cut | undefined {
  const wanted: number = cuts.at(-1)?.hits ?? 0;
  return cuts.find(({ hits }) => chanceOfAtLeast(hits, wanted, target) <= 1 - confidence);
}

/**
 * Precision can rise and fall, and trying every threshold at the full risk would find one that was only lucky. So cuts
 * are tested in a fixed order, strictest first. A pass hands its risk on to the next test and a failure forfeits it,
 * until a checkpoint brings more (Wiens's fallback procedure). The chance that any pass is false stays within the risk.
 */
function widestWithPrecision(cuts: readonly Cut[], promise: ThresholdPromise): Cut | undefined {
  const checkpoints: Checkpoint[] = checkpointsOf(promise);
  let best: Cut | undefined;
  let risk: number = 0;
  for (const cut of cuts) {
    while (cut.matched >= (checkpoints[0]?.matched ?? Infinity)) risk += checkpoints.shift()!.risk;
    if (risk === 0) continue;
    if (chanceOfAtLeast(cut.hits, cut.matched, promise.target) > risk) risk = 0;
    // A looser cut that gains no wanted row only lets in mistakes.
    else if (cut.hits > (best?.hits ?? 0)) best = cut;
  }
  return best;
}

/** Half the risk where a flawless cut could first pass, a quarter at twice as many rows, and so on. */
function checkpointsOf({ target, confidence }: ThresholdPromise): Checkpoint[] {
  const risk: number = (1 - confidence) / 2;
  const matched: number = fewestTrials(target, risk);
  return Array.from({ length: MAX_DOUBLINGS }, (_, step) => ({ matched: matched * 2 ** step, risk: risk / 2 ** step }));
}
