/**
 * A page of rows as bytes. Objects are copied to another thread one by one, which would stop the server for as long as
 * the work that it hands over. Bytes are transferred without a copy.
 */
export type Packed<Row> = Uint8Array<ArrayBuffer> & { readonly packs?: Row };

export function pack<Row>(page: readonly Row[]): Packed<Row> {
  return new TextEncoder().encode(JSON.stringify(page));
}

export function unpack<Row>(page: Packed<Row>): Row[] {
  return JSON.parse(new TextDecoder().decode(page)) as Row[];
}

export async function packAll<Row>(pages: AsyncIterable<Row[]>): Promise<Packed<Row>[]> {
  const packed: Packed<Row>[] = [];
  for await (const page of pages) packed.push(pack(page));
  return packed;
}

/** The memory in a message that can be transferred. A small `Buffer` shares its own with others, and is copied. */
export function buffersIn(message: unknown): ArrayBuffer[] {
  if (message instanceof Uint8Array) {
    return message.byteLength === message.buffer.byteLength ? [message.buffer as ArrayBuffer] : [];
  }
  return typeof message === 'object' && message !== null ? Object.values(message).flatMap(buffersIn) : [];
}
