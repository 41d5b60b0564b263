// Thousands of threads are read while the page is still loading, instead of after it asks.
import type { Thread } from '../../shared/model';
import { subscribe } from '../events';

let threads: Promise<Thread[] | undefined> | undefined;

/** Call it once other processes' changes are being watched: any change throws the list away. */
export function readThreadsAhead(): void {
  threads = import('../engine').then(({ call }) => call('thread.list', {})).catch(() => undefined);
  const stop = subscribe(() => {
    threads = undefined;
    stop();
  });
}

export function takeThreadsReadAhead(): Promise<Thread[] | undefined> | undefined {
  const taken = threads;
  threads = undefined;
  return taken;
}
