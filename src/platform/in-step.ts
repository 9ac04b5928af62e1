let turn: Promise<void> | undefined;

/**
 * Waits until this turn of the event loop has read all its sockets. Callers then go on together, and from one `await`
 * to the next each runs the code that the one before has just brought into the processor's cache. Left alone, each
 * would run its whole path, which is larger than that cache, before the next began.
 */
export function inStep(): Promise<void> {
  return (turn ??= new Promise((resolve) => {
    setImmediate(() => {
      turn = undefined;
      resolve();
    });
  }));
}
