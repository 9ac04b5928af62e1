/** The books are kept in billionths of a dollar. */
const MONEY_DECIMALS: number = 9;
/** As many as a double holds without the noise of its sums. */
const SURE_DIGITS: number = 15;
const MOST_PERCENT_DECIMALS: number = 12;
/** A share nearer to an end than this is shown only as being that near. */
const NEAREST_TO_AN_END: number = 1e-6;

const AMOUNT: RegExp = /^-?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d{0,9})?$/;

export function dollarsIn(locale: string): (amount: number) => string {
  const format: Intl.NumberFormat = new Intl.NumberFormat(locale, {
    style: 'currency',
    currency: 'USD',
    currencyDisplay: 'narrowSymbol',
    maximumFractionDigits: MONEY_DECIMALS,
    signDisplay: 'negative',
  });
  return (amount) => format.format(Number(amount.toPrecision(SURE_DIGITS)));
}

/** Reads an amount as either language writes it, full-width digits too. Nothing is guessed: `1,5` is no amount. */
export function amountOf(typed: string): number | undefined {
  const text: string = typed.normalize('NFKC').replaceAll('。', '.').replace('$', '').trim();
  return AMOUNT.test(text) && /\d/.test(text) ? Number(text.replaceAll(',', '')) : undefined;
}

/** Formats shares with one decimal, or with as many as it takes to tell them from each other, from 0 and from 1. */
export function percentsIn(locale: string): (...shares: number[]) => string[] {
  const formats: Intl.NumberFormat[] = Array.from({ length: MOST_PERCENT_DECIMALS }, (_, index) => {
    const decimals: number = index + 1;
    return new Intl.NumberFormat(locale, {
      style: 'percent',
      minimumFractionDigits: 1,
      maximumFractionDigits: decimals,
    });
  });
  const finest: Intl.NumberFormat = formats.at(-1)!;
  const readings = (format: Intl.NumberFormat, shares: readonly number[]): number =>
    new Set([0, 1, ...shares].map((share) => format.format(share))).size;

  return (...shares) => {
    const [only = 0] = shares;
    if (shares.length === 1 && only > 0 && only < NEAREST_TO_AN_END) return [`<${finest.format(NEAREST_TO_AN_END)}`];
    if (shares.length === 1 && only < 1 && only > 1 - NEAREST_TO_AN_END) {
      return [`>${finest.format(1 - NEAREST_TO_AN_END)}`];
    }
    const distinct: number = readings(finest, shares);
    const format: Intl.NumberFormat = formats.find((each) => readings(each, shares) === distinct)!;
    return shares.map((share) => format.format(share));
  };
}
