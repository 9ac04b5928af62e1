let end: Promise<void> | undefined;

/**
 * Waits until this turn of the event loop has read all its sockets. Those who waited go on together, so each runs code
 * that the one before has just brought into the processor's cache. A call's whole path is larger than that cache.
 */
export function endOfTurn(): Promise<void> {
  return (end ??= new Promise((resolve) => {
    setImmediate(() => {
      end = undefined;
      resolve();
    });
  }));
}
