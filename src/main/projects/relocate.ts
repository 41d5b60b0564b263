import fs from 'node:fs';
import path from 'node:path';
import { CoppiceError } from '../../shared/errors';
import { repointCaptures } from '../capture/store';
import { openCheckout } from '../git/checkout';
import { findCommit } from '../git/refs';
import { runGit } from '../git/run';
import { setAsides } from '../handoff/set-aside-store';
import { withRepositoryLock } from '../journal/repository-lock';
import { reverts } from '../review/revert-store';
import { threads } from '../threads/store';
import { spares, worktrees } from '../worktrees/store';
import { absorb } from './absorb';
import { requireFolder, rootFor } from './add';
import { getProject, listProjects, type ProjectRecord, updateProject } from './store';

/** Repairs the links between a moved repository and its worktrees, and the records that name it. */
async function reconnect(project: ProjectRecord, root: string): Promise<void> {
  const checkout = openCheckout(root);
  const { repository } = checkout;
  const known = threads.list().find((thread) => thread.projectId === project.id && thread.base)?.base?.commit;
  if (known && !(await findCommit(checkout, known))) {
    throw new CoppiceError(
      'not_a_repository',
      `${root} is a different repository from ${project.name}'s. Add it as a project of its own.`,
    );
  }
  await withRepositoryLock(repository, async () => {
    const old = worktrees.list().find((worktree) => worktree.projectId === project.id)?.repository;
    if (old && old !== repository && fs.existsSync(old)) {
      throw new CoppiceError(
        'usage',
        `The worktrees of ${project.name} still belong to ${old}. Add ${root} as a project of its own.`,
      );
    }
    const moved = worktrees.list().filter((worktree) => worktree.repository === old);
    const movedSpares = spares
      .list()
      .filter((spare) => !fs.existsSync(spare.repository) && spare.projectId === project.id);
    const folders = [...moved, ...movedSpares]
      .map((worktree) => worktree.path)
      .filter((folder) => fs.existsSync(folder));
    await runGit(root, ['worktree', 'repair', ...folders]);
    for (const { id, path: folder } of moved)
      worktrees.update(id, { repository, path: folder === project.root ? root : folder });
    for (const { id } of movedSpares) spares.update(id, { repository });
    for (const { id, path: folder } of setAsides.list())
      if (folder === project.root) setAsides.update(id, { path: root });
    for (const revert of reverts.list()) if (revert.root === project.root) reverts.update(revert.id, { root });
    repointCaptures(old ?? path.join(project.root ?? project.path, '.git'), repository);
  });
}

export async function relocateProject(id: string, given: string): Promise<ProjectRecord> {
  const project = getProject(id);
  const folder = requireFolder(given);
  const root = await rootFor(folder);
  if (project.root && !root)
    throw new CoppiceError('not_a_repository', `${folder} is not in a Git repository, as ${project.name} was.`);
  const twin = listProjects().find((other) => other.path === folder && other.id !== id);
  if (root && project.root) await reconnect(project, root);
  if (twin) await absorb(id, twin);
  for (const thread of threads.list()) if (thread.projectId === id) threads.update(thread.id, { projectPath: folder });
  return updateProject(id, { path: folder, root });
}
