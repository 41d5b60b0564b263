// Apply to Local: the thread stays where it is, and its changes are merged into Local's files.
import { CoppiceError } from '../../shared/errors';
import { plural } from '../../shared/text';
import { requireStamps, retryIfChanged } from '../capture/changed';
import { displayPath } from '../capture/contents';
import { scanCheckout } from '../capture/scan';
import { saveCapture } from '../capture/store';
import { tiedToItsPath } from '../capture/walk';
import { nameToText } from '../git/names';
import { withRepositoryLock } from '../journal/repository-lock';
import { transact } from '../journal/transaction';
import { conflictIn } from '../merge/files';
import { mergeIntoFiles } from '../merge/into-files';
import { runMoves } from '../move/move';
import { planMove } from '../move/plan';
import type { Operation } from '../operation';
import { getProject } from '../projects/store';
import { newId } from '../storage/ids';
import { withScratch } from '../storage/scratch';
import { allSettled } from '../system/promises';
import { requireIdle } from '../threads/busy';
import { localPlace, placeOf, requireCheckout } from '../threads/place';
import { threads } from '../threads/store';
import { titleOf } from '../threads/view';
import { appendNotice } from '../transcripts/store';
import { applyBase } from './apply-base';
import { visitorOf } from './observe';

async function attempt(
  id: string,
  dryRun: boolean,
  scratch: string,
  { signal, progress }: Operation,
): Promise<string[]> {
  const thread = threads.get(id);
  const place = placeOf(thread);
  const localCheckout = requireCheckout(localPlace(place.project));
  if (!place.worktree)
    throw new CoppiceError('worktree_unavailable', 'This thread works in Local, so its changes are already there.');
  const visitor = visitorOf(localCheckout.root);
  if (visitor) {
    const message = `"${titleOf(visitor)}" is visiting Local, so the changes would leave with it. Hand it back first.`;
    throw new CoppiceError('local_occupied', message, { path: localCheckout.root, threadId: visitor.id });
  }
  requireIdle([localCheckout.root, place.worktree.path]);

  progress({ step: 'Merging' });
  const [local, worktree] = await allSettled([
    scanCheckout(localCheckout, signal),
    scanCheckout(requireCheckout(place), signal),
  ]);
  if (worktree.foreign[0]) throw tiedToItsPath(displayPath(place.worktree.path, worktree.foreign[0]));
  const { source, changed, conflicts } = await mergeIntoFiles(
    local,
    worktree,
    await applyBase(thread, worktree, local, scratch),
    scratch,
  );
  if (conflicts.length > 0) {
    throw conflictIn(
      conflicts,
      (files) =>
        `The thread and Local both changed ${files}, so nothing was applied. Hand the thread off instead, or make them agree first.`,
    );
  }
  const plan = await planMove(local, source);
  if (dryRun) return changed.map(nameToText);

  await transact(localCheckout.repository, async (transaction) => {
    const appliedCaptureId = newId();
    transaction.onUndo({ do: 'dropCapture', id: appliedCaptureId });
    await saveCapture(appliedCaptureId, worktree, { signal });
    await runMoves(transaction, [plan], { signal, openFolders: [place.project.path] });
    // An edit that reached the capture but not the merge would be left out of every later apply.
    await requireStamps(worktree);
    transaction.onCommit({ do: 'update', store: 'threads', id, fields: { appliedCaptureId, updatedAt: Date.now() } });
    if (thread.appliedCaptureId) transaction.onCommit({ do: 'dropCapture', id: thread.appliedCaptureId });
  });
  appendNotice(
    id,
    'info',
    changed.length > 0 ? `Applied ${plural(changed.length, 'file')} to Local.` : 'Local already had these changes.',
  );
  return changed.map(nameToText);
}

/** Gives the files that change in Local. */
export function applyToLocal(id: string, dryRun: boolean, operation: Operation): Promise<string[]> {
  const { repository } = requireCheckout(localPlace(getProject(threads.get(id).projectId)));
  const apply = () => retryIfChanged(() => withScratch((scratch) => attempt(id, dryRun, scratch, operation)));
  return withRepositoryLock(repository, apply, operation.signal);
}
