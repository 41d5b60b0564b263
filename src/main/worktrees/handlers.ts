import { deleteSnapshot, removeByHand, restoreByHand, restoreSnapshot } from '../cleanup/by-hand';
import { belongsToRun, liveWorktrees } from '../cleanup/retention';
import type { Handlers } from '../operation';
import { viewProject } from '../projects/handlers';
import { readSettings } from '../settings/store';
import { relocateWorktree } from './adopt';
import { listOverview, listSnapshots, measure } from './overview';
import { createPermanent } from './permanent';

export const handlers: Handlers<'worktree'> = {
  list: ({ projectId }) => listOverview(projectId),
  usage: () => ({
    count: liveWorktrees().filter((worktree) => worktree.kind === 'managed' && !belongsToRun(worktree)).length,
    limit: readSettings()['worktrees.keep'],
  }),
  measure: ({ path }, { signal }) => measure(path, signal),
  createPermanent: async ({ projectId, name, base }, operation) =>
    viewProject(await createPermanent(projectId, name, base, operation)),
  remove: ({ path }, operation) => removeByHand(path, operation),
  restore: ({ path, noSetup }, operation) => restoreByHand(path, operation, noSetup),
  relocate: ({ threadId, path }) => relocateWorktree(threadId, path),
  snapshots: listSnapshots,
  restoreSnapshot: ({ id, noSetup }, operation) => restoreSnapshot(id, operation, noSetup),
  deleteSnapshot: ({ id }) => deleteSnapshot(id),
};
