import { shiftBetween } from '../statistics/shift.js';
import { countsOf, sumOfCounts } from './buckets.js';
import type { Answerer, BucketCounts, FoundQuestionEntity, QuestionHourEntity } from './found-question.entity.js';
import type { QuestionFlagDto } from './question.dto.js';

const DAY_MS: number = 86_400_000;
const LATEST_ANSWERS: number = 200;
export const ANSWERS_COMPARED: number = LATEST_ANSWERS + 1000;
/** How long a change of model stays flagged, and how many days before the last one it is compared with. */
export const FLAG_DAYS: number = 7;

/** What has changed about a question's answers. `hours` must reach back a day more than `FLAG_DAYS`. */
export function flagsOf(
  found: FoundQuestionEntity,
  hours: readonly QuestionHourEntity[],
  now: number,
): QuestionFlagDto[] {
  if (found.question === null) return [];
  return [modelChange(found.answerers, now), answerShift(found.latestBuckets, hours, now)].filter(
    (flag) => flag !== undefined,
  );
}

function modelChange(answerers: readonly Answerer[], now: number): QuestionFlagDto | undefined {
  const [earlier, latest] = [answerers.at(-2), answerers.at(-1)];
  if (earlier === undefined || latest!.firstSeenAt < now - FLAG_DAYS * DAY_MS) return undefined;
  const [before, after] = [earlier, latest!].map(
    ({ model, version }) => `${model.name}${version ? ` (${version})` : ''}`,
  );
  return {
    kind: 'model_changed',
    message: `${after} first answered it in the last ${FLAG_DAYS} days, after ${before}`,
    before,
    after,
  };
}

/** By count for a quiet App, and by day for a busy one, whose latest answers all come from the last few seconds. */
function answerShift(
  latest: readonly number[],
  hours: readonly QuestionHourEntity[],
  now: number,
): QuestionFlagDto | undefined {
  const split: number = latest.length - Math.min(LATEST_ANSWERS, Math.floor(latest.length / 2));
  const countsBetween = (from: number, to: number): BucketCounts =>
    sumOfCounts(
      hours.filter(({ hour }) => hour.getTime() > from && hour.getTime() <= to).map(({ buckets }) => buckets),
    );
  const pairs: [before: BucketCounts, now: BucketCounts][] = [
    [countsOf(latest.slice(0, split)), countsOf(latest.slice(split))],
    [countsBetween(now - (FLAG_DAYS + 1) * DAY_MS, now - DAY_MS), countsBetween(now - DAY_MS, Infinity)],
  ];
  const distance: number | undefined = pairs
    .map(([before, after]) => shiftBetween(Object.entries(before), Object.entries(after)))
    .find((shift) => shift?.hasShifted)?.distance;
  if (distance === undefined) return undefined;
  return { kind: 'answers_shifted', message: `${Math.round(distance * 100)}% of its answers have moved`, distance };
}
