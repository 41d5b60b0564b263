import type { Input } from '../../shared/contract';
import { chooseEnvironment } from '../environments/choose';
import { beginSetup } from '../environments/setup';
import { findCheckout } from '../git/checkout';
import { withRepositoryLock } from '../journal/repository-lock';
import type { Step } from '../journal/steps';
import type { Operation } from '../operation';
import { getProject } from '../projects/store';
import { type ThreadRecord, threads } from '../threads/store';
import { appendNotice } from '../transcripts/store';
import { requestUpkeepFor } from '../upkeep/due';
import { worktrees } from '../worktrees/store';
import { bringBack } from './bring-back';

export async function restoreThread(
  { id, noSetup }: Input<'thread.restore'>,
  operation: Operation,
  snapshotId?: string,
): Promise<ThreadRecord> {
  const { worktreeId, projectId } = threads.get(id);
  if (!worktreeId) return threads.update(id, { archived: false });
  const project = getProject(projectId);
  return withRepositoryLock(
    worktrees.get(worktreeId).repository,
    async () => {
      const record = worktrees.get(worktreeId);
      if (!record.removal && findCheckout(record.path)) {
        worktrees.update(worktreeId, { lastUsedAt: Date.now() });
        return threads.update(id, { archived: false });
      }
      const environment = await chooseEnvironment(project, noSetup ? null : record.environment);
      const fields = {
        archived: false,
        setup: environment?.hasSetup ? ('pending' as const) : null,
        updatedAt: Date.now(),
      };
      const alongside: Step[] = [{ do: 'update', store: 'threads', id, fields }];
      const { warnings, local } = await bringBack(project, record, operation, { snapshotId, alongside });
      appendNotice(id, 'info', 'Restored the worktree.');
      for (const warning of warnings) appendNotice(id, 'warning', warning);
      if (environment?.hasSetup) beginSetup(id);
      requestUpkeepFor(local);
      return threads.get(id);
    },
    operation.signal,
  );
}
