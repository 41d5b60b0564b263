import { keyOf } from '../storage/ids';
import { withLock } from '../storage/locks';

/** Queues Coppice's writes to one repository, across processes. Not reentrant. */
export const withRepositoryLock = <T>(repository: string, action: () => T | Promise<T>, signal?: AbortSignal) =>
  withLock(`repository-${keyOf(repository)}`, action, signal);
