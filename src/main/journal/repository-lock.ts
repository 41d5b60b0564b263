import { keyOf } from '../storage/ids';
import { withLock } from '../storage/locks';
import { recoverRepository, repositoryLockName } from './recover';

/** Queues Coppice's writes to one repository, across processes, after settling any that died. Not reentrant. */
export function withRepositoryLock<T>(repository: string, action: () => T | Promise<T>, signal?: AbortSignal) {
  const key = keyOf(repository);
  return withLock(repositoryLockName(key), () => recoverRepository(key).then(action), signal);
}
