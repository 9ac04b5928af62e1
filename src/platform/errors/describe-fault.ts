/** What may be logged of an unexpected error. Its other properties can hold query parameters or request headers. */
export function describeFault(thrown: unknown): string {
  return thrown instanceof Error ? (thrown.stack ?? thrown.message) : `a thrown ${typeof thrown}`;
}
