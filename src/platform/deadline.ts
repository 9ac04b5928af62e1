/**
 * Runs `work` with a signal that fires when the time is up or `outer` fires, and rejects at that moment even if the
 * work ignores the signal.
 */
export function withDeadline<Result>(
  { ms, outer, onTimeout }: { ms: number; outer?: AbortSignal; onTimeout: () => Error },
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    outer?.throwIfAborted();
    const controller: AbortController = new AbortController();
    const timer: NodeJS.Timeout = setTimeout(() => abort(onTimeout()), ms);
    const onOuterAbort = (): void => abort(outer?.reason as Error);
    const release = (): void => {
      clearTimeout(timer);
      outer?.removeEventListener('abort', onOuterAbort);
    };
    const abort = (reason: Error): void => {
      release();
      reject(reason);
      controller.abort(reason);
    };
    outer?.addEventListener('abort', onOuterAbort);
    work(controller.signal).then(resolve, reject).finally(release);
  });
}
