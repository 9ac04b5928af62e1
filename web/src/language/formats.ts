import { LOCALES, type Translated, useLanguage } from './language';
import { dollarsIn, percentsIn } from './numbers';

export interface Formats {
  readonly number: (value: number) => string;
  /** Of a share from 0 to 1. Only 0 reads 0.0%, and only 1 reads 100.0%. */
  readonly percent: (share: number) => string;
  /** Shares that are read against each other, such as an answer and its threshold. Unequal ones never read alike. */
  readonly percents: (...shares: number[]) => string[];
  /** With every digit that the books keep. */
  readonly dollars: (amount: number) => string;
  readonly time: (timestamp: string) => string;
  /** Of a day in UTC, such as 2026-01-31. */
  readonly day: (day: string) => string;
}

function formatsFor(locale: string): Formats {
  const numbers: Intl.NumberFormat = new Intl.NumberFormat(locale, { maximumFractionDigits: 2 });
  const percents: Formats['percents'] = percentsIn(locale);
  const times: Intl.DateTimeFormat = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' });
  const days: Intl.DateTimeFormat = new Intl.DateTimeFormat(locale, {
    month: 'short',
    day: 'numeric',
    timeZone: 'UTC',
  });
  return {
    number: (value) => numbers.format(value),
    percent: (share) => percents(share)[0]!,
    percents,
    dollars: dollarsIn(locale),
    // The gateway's routes give UTC without saying so.
    time: (timestamp) => times.format(new Date(timestamp.endsWith('Z') ? timestamp : `${timestamp}Z`)),
    day: (day) => days.format(new Date(day)),
  };
}

const FORMATS: Translated<Formats> = { en: formatsFor(LOCALES.en), zh: formatsFor(LOCALES.zh) };

export function useFormats(): Formats {
  return FORMATS[useLanguage()[0]];
}
