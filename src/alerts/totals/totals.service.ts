import { Injectable } from '@nestjs/common';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import type { HourlyTallyEntity } from './hourly-tally.entity.js';
import { TallyStore } from './tally-store.js';
import { addTo, emptyTally, HOUR_MS, hourOf, type Tally, tallyOf } from './tally.js';
import { type Period, toSpanTotalsDto, type TotalsDto, type TotalsQuery } from './totals.dto.js';

const PERIODS: Readonly<Record<Period, { readonly spans: number; readonly spanMs: number }>> = {
  day: { spans: 24, spanMs: HOUR_MS },
  week: { spans: 7, spanMs: 24 * HOUR_MS },
  month: { spans: 30, spanMs: 24 * HOUR_MS },
};

/** A period's totals: the hourly tallies, and the few minutes of evaluations that have come since. */
@Injectable()
export class TotalsService {
  constructor(
    private readonly resources: ResourcesService,
    private readonly store: TallyStore,
  ) {}

  async of(scope: Scope, { period, utcOffset }: TotalsQuery): Promise<TotalsDto> {
    const { id: namespaceId } = (await this.resources.member(scope, 'read')).namespace;
    const { spans, spanMs } = PERIODS[period];
    const offsetMs: number = utcOffset * HOUR_MS;
    const start: number = (Math.floor((Date.now() + offsetMs) / spanMs) - spans + 1) * spanMs - offsetMs;
    const sums: Tally[] = Array.from({ length: spans }, emptyTally);
    const add = (hour: number, tally: Tally): void => {
      const sum: Tally | undefined = sums[Math.floor((hour - start) / spanMs)];
      if (sum !== undefined) addTo(sum, tally);
    };

    // In this order, so that a round of tallying between the two reads neither loses an evaluation nor doubles one.
    const talliedBefore: number = await this.store.lastTalliedId();
    const hours: HourlyTallyEntity[] = await this.store.since(namespaceId, new Date(start));
    for (const { hour, tally } of hours) add(hour.getTime(), tally);
    const lastTallied: number = Math.max(talliedBefore, ...hours.map(({ lastEvaluationId }) => lastEvaluationId));
    for await (const batch of this.store.evaluationsAfter(lastTallied, namespaceId)) {
      for (const evaluation of batch) add(hourOf(evaluation), tallyOf(evaluation));
    }

    const whole: Tally = emptyTally();
    for (const sum of sums) addTo(whole, sum);
    return {
      whole: toSpanTotalsDto(start, whole),
      spans: sums.map((sum, index) => toSpanTotalsDto(start + index * spanMs, sum)),
    };
  }
}
