/** Turns English text into a vector of its meaning. */
export interface Encoder {
  readonly name: string;
  /** One vector of unit length for each text, in order. No text may be empty, and no two calls overlap. */
  encode(texts: readonly string[]): Promise<Float32Array[]>;
  /** Whether the text runs past what the encoder reads. */
  truncates(text: string): boolean;
}
