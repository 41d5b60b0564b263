/**
 * Keeps one run of `action` in flight. Calls made meanwhile share one further run, so that each caller
 * gets a result that was read after it asked.
 */
export function coalesce<T>(action: () => Promise<T>): () => Promise<T> {
  let running: Promise<T> | undefined;
  let next: Promise<T> | undefined;
  const start = () => {
    next = undefined;
    running = action().finally(() => {
      running = undefined;
    });
    return running;
  };
  return () => {
    if (next) return next;
    if (!running) return start();
    next = running.then(start, start);
    return next;
  };
}
