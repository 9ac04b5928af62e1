import { Parser } from 'htmlparser2';

/** A sheet nests some ten levels. The parser's time grows with the square of the depth. */
const MAX_DEPTH: number = 64;

export type XmlAttributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their namespace's prefix, which differs between the programs that write workbooks. */
interface XmlVisitor {
  open?(name: string, attributes: XmlAttributes, parent: string | undefined): void;
  /** The words of a string, or a cell's value. */
  text?(text: string): void;
  close?(name: string): void;
}

export function walk(xml: Buffer, visitor: XmlVisitor): void {
  const path: string[] = [];
  const onopentag = (name: string, attributes: XmlAttributes): void => {
    if (path.push(name.slice(name.indexOf(':') + 1)) > MAX_DEPTH) throw new Error('The XML is nested too deeply');
    visitor.open?.(path.at(-1)!, attributes, path.at(-2));
  };
  const ontext = (text: string): void => {
    // `rPh` holds a reading aid for Japanese, which is no part of the text.
    if (path.at(-1) === 'v' || (path.at(-1) === 't' && path.at(-2) !== 'rPh')) visitor.text?.(text);
  };
  const onclosetag = (): void => {
    const name: string = path.pop()!;
    visitor.close?.(name);
  };
  new Parser({ onopentag, ontext, onclosetag }, { xmlMode: true }).end(xml.toString());
}

/** The attributes of each element of this name that lies directly in `parent`. */
export function elementsIn(xml: Buffer, parent: string, name: string): XmlAttributes[] {
  const found: XmlAttributes[] = [];
  walk(xml, {
    open: (each, attributes, inside) => {
      if (each === name && inside === parent) found.push(attributes);
    },
  });
  return found;
}
