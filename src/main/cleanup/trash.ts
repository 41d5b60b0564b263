// Removal is a rename. The slow deleting happens later, after one last look for anything that the snapshot lacks.

import path from 'node:path';
import type { Transaction } from '../journal/transaction';
import { newId } from '../storage/ids';
import { formatVersion } from '../storage/json-file';
import { deleteTree, removeIfEmpty } from '../system/delete';
import { lstat } from '../system/files';
import { rename } from '../system/rename';
import { sweep } from './late-files';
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

export async function emptyTrash({ id, path: bin }: TrashRecord): Promise<void> {
  await sweep(id);
  await deleteTree(bin);
  if (/^[0-9a-f]{4}$/.test(path.basename(path.dirname(bin)))) removeIfEmpty(path.dirname(bin));
  trash.remove(id);
}
