let last: Promise<unknown> = Promise.resolve();

/**
 * Runs requests for rows one after another. By default the server takes two at a time, and one is
 * left for other readers. A table that has scrolled out of sight aborts, and gives up its place.
 */
export function inTurn<T>(signal: AbortSignal, request: () => Promise<T>): Promise<T> {
  const result = last.then(() => {
    signal.throwIfAborted();
    return request();
  });
  last = result.catch(() => undefined);
  return result;
}
