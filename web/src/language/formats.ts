import { LOCALES, type Translated, useLanguage } from './language';

export interface Formats {
  readonly number: (value: number) => string;
  /** Of a share from 0 to 1. */
  readonly percent: (share: number) => string;
  /** Keeps the digits of an amount far below a cent. */
  readonly dollars: (amount: number) => string;
  readonly time: (timestamp: string) => string;
  /** Of a day in UTC, such as 2026-01-31. */
  readonly day: (day: string) => string;
}

function formatsFor(locale: string): Formats {
  const numbers = (options: Intl.NumberFormatOptions): ((value: number) => string) => {
    const format: Intl.NumberFormat = new Intl.NumberFormat(locale, options);
    return (value) => format.format(value);
  };
  const money: Intl.NumberFormatOptions = { style: 'currency', currency: 'USD', currencyDisplay: 'narrowSymbol' };
  const [cents, fractions] = [numbers(money), numbers({ ...money, maximumSignificantDigits: 3 })];
  const times: Intl.DateTimeFormat = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' });
  const days: Intl.DateTimeFormat = new Intl.DateTimeFormat(locale, {
    month: 'short',
    day: 'numeric',
    timeZone: 'UTC',
  });
  return {
    number: numbers({ maximumFractionDigits: 2 }),
    percent: numbers({ style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 }),
    dollars: (amount) =>
      Math.abs(amount) < 0.1 && Number(amount.toFixed(2)) !== amount ? fractions(amount) : cents(amount),
    // The gateway's routes give UTC without saying so.
    time: (timestamp) => times.format(new Date(timestamp.endsWith('Z') ? timestamp : `${timestamp}Z`)),
    day: (day) => days.format(new Date(day)),
  };
}

const FORMATS: Translated<Formats> = { en: formatsFor(LOCALES.en), zh: formatsFor(LOCALES.zh) };

export function useFormats(): Formats {
  return FORMATS[useLanguage()[0]];
}
