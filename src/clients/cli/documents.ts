import { type Document, isScalar, LineCounter, parseAllDocuments, stringify, visit, type YAMLError } from 'yaml';
import { JsonSyntaxError, JsonText, stringifyJson } from '../../platform/json/json-text.js';
import { usageError } from './exit.js';
import { readText, STDIN } from './input.js';
import { repairPasted } from './pasted-text.js';

export interface SourceDocument {
  /** Its file and line, for messages. */
  readonly origin: string;
  readonly json: JsonText;
}

interface ParsedYaml {
  readonly documents: Document.Parsed[];
  readonly lineCounter: LineCounter;
}

/** The documents of a YAML or JSON file, which is YAML too. Key order and large integers survive. */
export async function readDocuments(path: string): Promise<SourceDocument[]> {
  // YAML counts a lone CR as a line break, and the parser does not.
  const text: string = (await readText(path)).replace(/\r\n?/g, '\n');
  const asWritten: ParsedYaml = parse(text);
  const { documents, lineCounter } = asWritten.documents.some(({ errors }) => errors.length > 0)
    ? parse(repairPasted(text))
    : asWritten;
  const place = (offset: number): string => `${path === STDIN ? 'stdin' : path}:${lineCounter.linePos(offset).line}`;
  return documents.flatMap((document) => {
    const problem: YAMLError | undefined = document.errors[0] ?? document.warnings[0];
    if (problem !== undefined) throw usageError(`${place(problem.pos[0])}: ${withoutQuotation(problem.message)}`);
    const origin: string = place(document.contents?.range[0] ?? 0);
    const json: JsonText = toJson(document, origin);
    return json.kind === 'null' ? [] : [{ origin, json }];
  });
}

export function toYaml(json: JsonText): string {
  const [document] = parseAllDocuments(json.text, { intAsBigInt: true, uniqueKeys: false });
  // Quoted as older parsers need it too, to whom a bare `no` is false.
  return stringify(document!.toJS({ mapAsMap: true }), { lineWidth: 0, compat: 'yaml-1.1' });
}

function parse(text: string): ParsedYaml {
  const lineCounter: LineCounter = new LineCounter();
  // Without `prettyErrors`, a message never quotes the line, which may hold a key.
  const documents: Document.Parsed[] = parseAllDocuments(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    intAsBigInt: true,
  });
  return { documents, lineCounter };
}

function toJson(document: Document.Parsed, origin: string): JsonText {
  visit(document, {
    Pair(_key, { key }): void {
      // `true:` and `1.0:` are names in JSON, as they were written. A merge key is a symbol.
      if (isScalar(key) && typeof key.value !== 'string' && typeof key.value !== 'symbol') {
        key.value = typeof key.value === 'boolean' ? String(key.value) : key.source;
      }
    },
  });
  try {
    const reviver = (_key: unknown, value: unknown): unknown => exactNumber(value);
    return JsonText.parse(stringifyJson(document.toJS({ mapAsMap: true, reviver })));
  } catch (error: unknown) {
    const cause: string = error instanceof RangeError ? 'refers to itself' : (error as Error).message;
    throw usageError(
      `${origin}: ${error instanceof JsonSyntaxError || error instanceof RangeError ? 'the document ' : ''}${withoutQuotation(cause)}`,
    );
  }
}

function exactNumber(value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new JsonSyntaxError('holds a number that JSON lacks');
  return typeof value === 'bigint' ? JsonText.parse(String(value)) : value;
}

/** The parser's few messages that quote the input do so after a colon. */
function withoutQuotation(message: string): string {
  return message.replace(/: .*/s, '');
}
