// Removal is a rename. The slow deleting happens later, after one last look for anything that the snapshot lacks.

import path from 'node:path';
import { captureFolder, readCapture, storeFiles } from '../capture/store';
import { rebuildableIn, walk } from '../capture/walk';
import { byName, sameStamp, type WorkFile } from '../capture/work';
import { fileAt, foldersAbove, type Name } from '../git/names';
import type { Transaction } from '../journal/transaction';
import { readSettings } from '../settings/store';
import { newId } from '../storage/ids';
import { formatVersion } from '../storage/json-file';
import { withLock } from '../storage/locks';
import { deleteTree, removeIfEmpty } from '../system/delete';
import { lstat } from '../system/files';
import { rename } from '../system/rename';
import { inSlices } from '../system/slices';
import { type TrashRecord, trash } from './store';

/** Takes a worktree out of its place and out of Git's list. Touches no other worktree. */
export function discardWorktree(
  transaction: Transaction,
  folder: string,
  gitDir: string,
  sweep: TrashRecord['sweep'],
): void {
  const id = newId();
  const bin = path.join(path.dirname(folder), `.trash-${id}`);
  const unregistered = path.join(path.dirname(path.dirname(gitDir)), `.coppice-${id}`);
  for (const [from, to] of [
    [folder, bin],
    [gitDir, unregistered],
  ] as const) {
    if (!lstat(from)) continue;
    transaction.onUndo({ do: 'renameBack', from: to, to: from });
    rename(from, to);
  }
  transaction.onCommit(
    { do: 'write', store: 'trash', record: { version: formatVersion, id, path: bin, sweep } },
    { do: 'delete', path: unregistered },
  );
}

/**
 * Finds what no scan could have seen: a file saved just before the rename or through a handle that was still open,
 * an empty folder, and a `.git` folder among tracked files, which Git never mentions.
 */
async function findUnsaved(folder: string, snapshotId: string, since: number): Promise<WorkFile[]> {
  const saved = byName(readCapture(snapshotId).work.files);
  const isRebuildable = rebuildableIn(folder, readSettings()['snapshots.rebuildable']);
  const holdsSaved = new Set([...saved.keys()].flatMap((name) => [...foldersAbove(name)]));
  const unsaved: WorkFile[] = [];
  await inSlices(
    walk(folder, '', (name: Name) => !holdsSaved.has(name) && isRebuildable(name)),
    (file) => {
      const copy = saved.get(file.name);
      if (file.name === '.git' || (copy && ('ino' in file ? 'ino' in copy && sameStamp(file, copy) : true))) return;
      const changedAt = file.kind === 'file' ? file.ctimeMs : file.kind === 'link' ? file.mtimeMs : Infinity;
      if (copy || changedAt >= since || file.name.split('/').includes('.git')) unsaved.push(file);
    },
  );
  return unsaved;
}

/** Adds those files to the snapshot. Restore calls it too, since it may come before the trash is emptied. */
export const sweep = (id: string) =>
  withLock('sweep', async () => {
    const record = trash.find(id);
    if (!record?.sweep) return;
    const { snapshotId, since } = record.sweep;
    const unsaved = lstat(captureFolder(snapshotId)) ? await findUnsaved(record.path, snapshotId, since) : [];
    if (unsaved.length > 0) {
      await deleteTree(captureFolder(snapshotId, 'late'));
      await storeFiles(unsaved, (name) => fileAt(record.path, name), captureFolder(snapshotId, 'late'), {});
    }
    trash.update(id, { sweep: null });
  });

export async function emptyTrash({ id, path: bin }: TrashRecord): Promise<void> {
  await sweep(id);
  await deleteTree(bin);
  if (/^[0-9a-f]{4}$/.test(path.basename(path.dirname(bin)))) removeIfEmpty(path.dirname(bin));
  trash.remove(id);
}
