import { type XmlAttributes, elementsIn, walk } from './xml.js';

/** The built-in number formats that show a date or a time (ECMA-376, part 1, section 18.8.30). */
const DATE_FORMAT_IDS: RegExp = /^(1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;
/** Quoted words, escaped characters, and colours or currencies in brackets. */
const FORMAT_LITERALS: RegExp = /"[^"]*"|[\\_*].|\[[^\]]*\]/g;
const MAX_FORMAT_LENGTH: number = 255;
const DAY_MS: number = 86_400_000;

/** What a workbook's cells refer to. */
export interface SharedValues {
  readonly strings: readonly string[];
  /** By the index of a style. */
  readonly showsDate: readonly boolean[];
  /** When the day numbered 0 began. */
  readonly epochMs: number;
}

export function sharedValuesOf(workbook: Buffer, strings?: Buffer, styles?: Buffer): SharedValues {
  const { date1904 = '' }: XmlAttributes = elementsIn(workbook, 'workbook', 'workbookPr')[0] ?? {};
  return {
    strings: strings === undefined ? [] : stringsIn(strings),
    showsDate: styles === undefined ? [] : dateStylesIn(styles),
    epochMs: ['1', 'true'].includes(date1904) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
  };
}

/** A cell as text. A formula is read by its last result, and one that failed is blank. */
export function textOfCell(
  { t: type = 'n', s: style = '0' }: XmlAttributes,
  value: string,
  shared: SharedValues,
): string {
  if (value === '' || type === 'e') return '';
  if (type === 's') return shared.strings[Number(value)] ?? '';
  if (type === 'b') return String(value === '1' || value === 'true');
  if (type !== 'n' || Number.isNaN(Number(value))) return unescaped(value);
  const date: Date = new Date(shared.epochMs + Math.round(Number(value) * DAY_MS));
  return (shared.showsDate[Number(style)] && date.toJSON()) || String(Number(value));
}

function stringsIn(xml: Buffer): string[] {
  const strings: string[] = [];
  let current: string = '';
  walk(xml, {
    text: (text) => (current += text),
    close: (name) => {
      if (name !== 'si') return;
      strings.push(unescaped(current));
      current = '';
    },
  });
  return strings;
}

function dateStylesIn(xml: Buffer): boolean[] {
  const ownFormats: Map<string | undefined, boolean> = new Map(
    elementsIn(xml, 'numFmts', 'numFmt').map(({ numFmtId, formatCode = '' }) => [
      numFmtId,
      /[dmyhs]/i.test(formatCode.slice(0, MAX_FORMAT_LENGTH).replace(FORMAT_LITERALS, '')),
    ]),
  );
  return elementsIn(xml, 'cellXfs', 'xf').map(
    ({ numFmtId = '0' }) => ownFormats.get(numFmtId) ?? DATE_FORMAT_IDS.test(numFmtId),
  );
}

/** XML cannot hold most control characters, so a workbook writes a carriage return as `_x000D_`. */
function unescaped(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/gi, (_escape, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
