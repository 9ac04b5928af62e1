/** A seeded stream of numbers from 0 to 1, by the Park-Miller generator. */
export function seeded(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
