// What the Worktrees page does on the user's word.
import path from 'node:path';
import { CoppiceError } from '../../shared/errors';
import { chooseEnvironment } from '../environments/choose';
import { runSetupScript } from '../environments/setup';
import { findCheckout } from '../git/checkout';
import { withRepositoryLock } from '../journal/repository-lock';
import { transact } from '../journal/transaction';
import type { Operation } from '../operation';
import { changeProjects, getProject } from '../projects/store';
import { realPath } from '../system/files';
import { requireIdle } from '../threads/busy';
import { threads } from '../threads/store';
import { requestUpkeep } from '../upkeep/due';
import { dropSpare } from '../worktrees/spare-upkeep';
import { spares, worktrees } from '../worktrees/store';
import { bringBack } from './bring-back';
import { removeWorktree } from './remove';
import { restoreThread } from './restore';
import { liveWorktrees, threadsOf } from './retention';
import { snapshots } from './store';

/** A permanent worktree's project comes and goes with it. */
const showProjectsIn = (root: string, shown: boolean) =>
  changeProjects((projects) =>
    projects.map((project) => (project.root === root ? { ...project, hidden: !shown } : project)),
  );

export async function removeByHand(given: string, operation: Operation): Promise<void> {
  const folder = realPath(given) ?? path.resolve(given);
  const spare = spares.list().find((record) => record.path === folder);
  if (spare) return dropSpare(spare.id).then(requestUpkeep);
  const find = () => liveWorktrees().find((record) => record.path === folder && record.kind !== 'adopted');
  const notOurs = new CoppiceError(
    'not_found',
    `${folder} is not a worktree that Coppice made. Remove it with git worktree remove.`,
    { path: folder },
  );
  const repository = find()?.repository;
  if (!repository) throw notOurs;
  await withRepositoryLock(
    repository,
    async () => {
      const worktree = find();
      if (!worktree) throw notOurs;
      requireIdle([folder]);
      await removeWorktree(
        { worktree, own: threadsOf(worktree, await threads.listInSlices()), reason: 'user' },
        operation,
      );
      if (worktree.kind === 'permanent') await showProjectsIn(folder, false);
    },
    operation.signal,
  );
}

export async function restoreSnapshot(id: string, operation: Operation, noSetup = false): Promise<void> {
  const record = worktrees.get(snapshots.get(id).worktreeId);
  if (findCheckout(record.path)) {
    const message = `${record.path} is in use. Archive or remove that worktree first, or copy what you need from the snapshot's folder.`;
    throw new CoppiceError('would_overwrite', message, { path: record.path });
  }
  const [thread] = (await threads.listInSlices())
    .filter(({ worktreeId }) => worktreeId === record.id)
    .sort((a, b) => b.updatedAt - a.updatedAt);
  if (thread) await restoreThread({ id: thread.id, noSetup }, operation, id);
  else {
    const project = getProject(record.projectId);
    await chooseEnvironment(project, noSetup ? null : record.environment);
    await withRepositoryLock(
      record.repository,
      () => bringBack(project, worktrees.get(record.id), operation, { snapshotId: id }),
      operation.signal,
    );
    // Its archived owner would otherwise take it away again with the next tidy.
    worktrees.update(record.id, { ownerId: null });
  }
  if (record.kind === 'permanent') await showProjectsIn(record.path, true);
  if (!thread && !noSetup) await runSetupScript(worktrees.get(record.id), operation);
}

export async function deleteSnapshot(id: string): Promise<void> {
  const { id: worktreeId, repository } = worktrees.get(snapshots.get(id).worktreeId);
  await withRepositoryLock(repository, () =>
    transact(repository, async (transaction) => {
      const { removal } = worktrees.get(worktreeId);
      if (removal?.snapshotId === id) {
        transaction.onCommit({
          do: 'update',
          store: 'worktrees',
          id: worktreeId,
          fields: { removal: { ...removal, snapshotId: null } },
        });
      }
      transaction.onCommit({ do: 'remove', store: 'snapshots', id }, { do: 'dropCapture', id });
    }),
  );
}
