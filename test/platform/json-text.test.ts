import fc from 'fast-check';
import { JsonSyntaxError, JsonText, stringifyJson } from '../../src/platform/json/json-text.js';
import { readableText } from '../../src/platform/json/readable-text.js';

const SEEDED = { seed: 2, numRuns: 300 };

const space = fc.constantFrom('', '', ' ', '\n\t', '\r\n');
const string = fc
  .array(
    fc.constantFrom(
      'a',
      '10',
      '__proto__',
      '中',
      '\u2028',
      '\u00a0',
      ...',:{}[] '.split(''),
      '\\"',
      '\\\\',
      '\\u4e2d',
      '\\ud800',
    ),
    { maxLength: 4 },
  )
  .map((pieces) => `"${pieces.join('')}"`);
const scalar = fc.oneof(string, fc.constantFrom('9007199254740993', '1.0', '-0', '1E+2', 'true', 'false', 'null'));
const padded = (arbitrary) => fc.tuple(space, arbitrary, space).map((parts) => parts.join(''));

/** JSON as a sender might write it: any spacing, escapes and repeated keys. */
const { written, members, items } = fc.letrec((tie) => ({
  members: fc.array(fc.tuple(padded(string), padded(tie('written'))), { maxLength: 4 }),
  items: fc.array(padded(tie('written')), { maxLength: 4 }),
  written: fc.oneof({ maxDepth: 3 }, scalar, tie('members').map(objectOf), tie('items').map(arrayOf)),
}));

function objectOf(pairs) {
  return `{${pairs.map((pair) => pair.join(':')).join(',') || ' '}}`;
}

function arrayOf(texts) {
  return `[${texts.join(',') || ' '}]`;
}

it('gives back the text that it was given', () => {
  fc.assert(
    fc.property(padded(written), (text) => {
      const json = JsonText.parse(text);
      expect(stringifyJson({ held: [json] })).toBe(`{"held":[${text.trim()}]}`);
      const { value } = json;
      expect(json.kind).toBe(value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
    }),
    SEEDED,
  );
});

it('splits an object into its members as written, repeats included', () => {
  fc.assert(
    fc.property(members, (pairs) => {
      const found = JsonText.parse(objectOf(pairs)).members();
      expect(found.map(([name, { text }]) => [name, text])).toEqual(
        pairs.map(([name, text]) => [JSON.parse(name), text.trim()]),
      );
    }),
    SEEDED,
  );
});

it('splits an array into its items as written', () => {
  fc.assert(
    fc.property(items, (texts) => {
      expect(
        JsonText.parse(arrayOf(texts))
          .items()
          .map(({ text }) => text),
      ).toEqual(texts.map((text) => text.trim()));
    }),
    SEEDED,
  );
});

it('accepts a damaged text exactly when JSON.parse does', () => {
  const outcome = (parse, text, failure) => {
    try {
      return (parse(text), 'accepted');
    } catch (error) {
      return error instanceof failure ? 'refused' : error;
    }
  };
  fc.assert(
    fc.property(written, fc.nat(40), fc.constantFrom('', ...'"\\[]{},\u00a0'.split('')), (text, at, patch) => {
      const damaged = text.slice(0, at) + patch + text.slice(at + 1);
      expect(outcome((each) => JsonText.parse(each), damaged, JsonSyntaxError)).toBe(
        outcome(JSON.parse, damaged, SyntaxError),
      );
    }),
    SEEDED,
  );
});

it('writes plain values as JSON.stringify does', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), (value) => {
      const held = { value, absent: undefined, list: [undefined], at: new Date(0) };
      expect(stringifyJson(held)).toBe(JSON.stringify(held));
    }),
    SEEDED,
  );
});

it('reads as one line that means the same, whatever the spacing', () => {
  fc.assert(
    fc.property(items, (texts) => {
      const readable = readableText(JsonText.parse(arrayOf(texts)));
      expect(JSON.parse(readable)).toStrictEqual(JSON.parse(arrayOf(texts)));
      expect(readable).not.toMatch(/[\n\r\t]/);
      expect(readableText(JsonText.parse(readable))).toBe(readable);
    }),
    SEEDED,
  );
});
