// A worktree whose files are there, but which Git no longer takes for one.
import path from 'node:path';
import { readBasis } from '../capture/basis';
import { wholeCheckoutSettings } from '../git/attributes';
import { type Checkout, findCheckout, link } from '../git/checkout';
import { nulSeparated } from '../git/names';
import { moveHead } from '../git/refs';
import { gitFields, runGit } from '../git/run';
import { deleteTree } from '../system/delete';
import { listFolder, lstat } from '../system/files';
import { register } from '../worktrees/register';
import type { WorktreeRecord } from '../worktrees/store';
import { lastKnown } from './deleted-folder';
import { branchIfFree, type Job } from './restoring';

/** Either its `.git` file was deleted, or `git worktree prune` took its Git folder, say while its disk was away. */
export function hasLostItsLink({ path: folder, removal }: WorktreeRecord, gitDir: string | undefined): boolean {
  if (removal || !lstat(folder)?.isDirectory() || listFolder(folder).length === 0 || findCheckout(folder)) return false;
  const dotGit = lstat(path.join(folder, '.git'));
  return dotGit ? dotGit.isFile() : gitDir !== undefined;
}

async function newGitDir(job: Job): Promise<string> {
  const { transaction, local, record, warnings } = job;
  const { head, branch } = await lastKnown(job);
  // The undo of this must never reach the folder itself.
  const standIn = { id: record.id, path: path.join(path.dirname(record.path), `.coppice-${transaction.id}`) };
  const empty = await register(transaction, local, standIn, head);
  await runGit(empty.root, ['read-tree', head]);
  const free = await branchIfFree(job, { head, branch });
  await moveHead(empty, { head, branch: null }, { head, branch: free });
  await deleteTree(empty.root);
  warnings.push('Git had forgotten this worktree. Its files are untouched, but what was staged now shows as unstaged.');
  return empty.gitDir;
}

/** An editor may have made the folder again, after it was deleted, to save one file. */
async function refillIfHollow(checkout: Checkout, { operation: { signal } }: Job): Promise<void> {
  const [{ index, config }, missing] = await Promise.all([
    readBasis(checkout),
    gitFields(checkout.root, ['ls-files', '-z', '--deleted']),
  ]);
  if (missing.length <= index.count / 2) return;
  const options = { input: nulSeparated(missing), config: wholeCheckoutSettings(config), signal };
  await runGit(checkout.root, ['checkout-index', '--index', '-z', '--stdin'], options);
}

export async function relink(job: Job, leftGitDir: string | undefined): Promise<void> {
  await refillIfHollow(link(job.record.path, leftGitDir ?? (await newGitDir(job))), job);
}
