/** Python's words for numbers that JSON lacks, and a comma after the last item. */
const LOOSE: RegExp = /(?<=": ?)(?:NaN|-?Infinity)|,(?=\s*[}\]])/;
/** Quotes and escapes too, which tell what is inside a string. */
const TOKENS: RegExp = new RegExp(`\\\\.|"|${LOOSE.source}`, 'g');
const STRICT: Readonly<Record<string, string>> = {
  ',': '',
  NaN: 'null',
  Infinity: '"Infinity"',
  '-Infinity': '"-Infinity"',
};

/** Makes JSON of what scripts and hands write in its name. Strings stay as they are. */
export function strictJson(text: string): string {
  if (!LOOSE.test(text)) return text;
  let strict: string = '';
  let copied: number = 0;
  let isInString: boolean = false;
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if (token === '"') isInString = !isInString;
    if (isInString || STRICT[token] === undefined) continue;
    strict += text.slice(copied, index) + STRICT[token];
    copied = index + token.length;
  }
  return strict + text.slice(copied);
}
