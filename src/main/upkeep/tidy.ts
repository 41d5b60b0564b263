// Background work. One process does it at a time, and nothing here is needed for anything else to be right.

import { toErrorData } from '../../shared/errors';
import { removeWorktree } from '../cleanup/remove';
import { keptReason, observeWorktrees } from '../cleanup/retention';
import { trash } from '../cleanup/store';
import { emptyTrash } from '../cleanup/trash';
import { inBackground } from '../git/budget';
import { recoverAbandoned } from '../journal/recover';
import { withRepositoryLock } from '../journal/repository-lock';
import type { Operation } from '../operation';
import { withLock } from '../storage/locks';
import { keepSpares } from '../worktrees/spare-upkeep';
import { worktrees } from '../worktrees/store';
import { deleteLeftovers } from './leftovers';

const removable = async () => (await observeWorktrees()).filter(({ facts }) => keptReason(facts) === null);

/** A worktree that cannot be saved whole stays, with the reason on its record, and the others still go. */
async function enforceRetention(operation: Operation): Promise<string[]> {
  const removed: string[] = [];
  for (const chosen of await removable()) {
    const { id, repository } = chosen.worktree;
    await withRepositoryLock(
      repository,
      async () => {
        // It may have been used, pinned or removed since it was chosen.
        const still = (await removable()).find(({ worktree }) => worktree.id === id);
        if (!still) return;
        await removeWorktree({ ...still, reason: still.facts.abandoned ? 'archived' : 'limit' }, operation);
        removed.push(still.worktree.path);
      },
      operation.signal,
    ).catch((error) => {
      operation.signal.throwIfAborted();
      const obstacle = toErrorData(error).message;
      if (worktrees.get(id).obstacle !== obstacle) worktrees.update(id, { obstacle });
    });
  }
  return removed;
}

/** What cannot be deleted stays on record, and doctor reports it. */
async function emptyAllTrash(): Promise<void> {
  for (const record of trash.list()) {
    await emptyTrash(record).catch((error) => trash.update(record.id, { obstacle: toErrorData(error).message }));
  }
}

export const tidy = (operation: Operation) =>
  withLock(
    'tidy',
    async () => {
      await recoverAbandoned();
      const removed = await enforceRetention(operation);
      const spares = await inBackground(() => keepSpares(operation));
      await emptyAllTrash();
      await deleteLeftovers();
      return { removed, spares };
    },
    operation.signal,
  );
