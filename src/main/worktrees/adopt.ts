// Worktrees that Coppice did not make, or that were moved behind its back. It works in them and never removes them.
import fs from 'node:fs';
import { CoppiceError } from '../../shared/errors';
import { type Checkout, openCheckout } from '../git/checkout';
import { requirePosition } from '../git/refs';
import { withRepositoryLock } from '../journal/repository-lock';
import { requireFolder } from '../projects/add';
import { enclosingRoot } from '../projects/locate';
import { getProject, type ProjectRecord } from '../projects/store';
import { newId } from '../storage/ids';
import { readIfPresent } from '../system/files';
import { localPlace, requireCheckout } from '../threads/place';
import { threads } from '../threads/store';
import { link } from './register';
import { newWorktreeRecord } from './reserve';
import { spares, type WorktreeRecord, worktrees } from './store';

function linkedWorktreeAt(project: ProjectRecord, given: string): Checkout {
  const local = requireCheckout(localPlace(project));
  const folder = requireFolder(given);
  const checkout = openCheckout(enclosingRoot(folder) ?? folder);
  if (checkout.repository === local.repository && checkout.root !== local.root) return checkout;
  throw new CoppiceError('not_a_repository', `${folder} is not another worktree of ${project.name}'s repository.`, {
    path: folder,
  });
}

/** The record for an existing worktree of the project's repository, made on first use. */
export async function adoptWorktree(project: ProjectRecord, given: string): Promise<WorktreeRecord> {
  const checkout = linkedWorktreeAt(project, given);
  const { root, repository } = checkout;
  return withRepositoryLock(repository, async () => {
    const known = worktrees.list().find(({ path, removal }) => path === root && !removal);
    if (known) return worktrees.update(known.id, { lastUsedAt: Date.now() });
    const spare = spares.list().find(({ path }) => path === root);
    if (spare) spares.remove(spare.id);
    const { head } = await requirePosition(checkout);
    const identity = spare ? { id: spare.worktreeId } : { id: newId(), kind: 'adopted' as const };
    return worktrees.write(newWorktreeRecord(project, { ...identity, path: root, repository, head }));
  });
}

export async function relocateWorktree(threadId: string, given: string): Promise<void> {
  const thread = threads.get(threadId);
  if (!thread.worktreeId)
    throw new CoppiceError(
      'not_found',
      `Thread ${threadId} has no worktree to locate. If its project was moved, run coppice project locate.`,
    );
  const record = worktrees.get(thread.worktreeId);
  const { root, gitDir, repository } = linkedWorktreeAt(getProject(thread.projectId), given);
  await withRepositoryLock(repository, () => {
    const registered = readIfPresent(`${gitDir}/gitdir`)?.toString().trim() ?? '';
    // After a plain `mv`, Git still has the old place on record.
    if (!fs.existsSync(registered)) link(root, gitDir);
    worktrees.update(record.id, {
      path: root,
      kind: record.kind === 'managed' ? 'adopted' : record.kind,
      removal: null,
    });
  });
  for (const other of threads.list()) if (other.worktreeId === record.id) threads.update(other.id, {});
}
