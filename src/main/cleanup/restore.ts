// Brings a removed or missing worktree back at the same path.
import fs from 'node:fs';
import path from 'node:path';
import type { Input } from '../../shared/contract';
import { CoppiceError } from '../../shared/errors';
import { shortCommit } from '../../shared/text';
import { readBasis, type Scan, scanOf } from '../capture/scan';
import { captureFolder, findFlaw, readCapture, storeFiles } from '../capture/store';
import { namesIn, walk } from '../capture/walk';
import { byName, cleanWork, onBranch, type Source } from '../capture/work';
import { chooseEnvironment } from '../environments/choose';
import { beginSetup } from '../environments/setup';
import { type Checkout, findCheckout } from '../git/checkout';
import { fileAt, foldersAbove, isWithin, nameToText } from '../git/names';
import { parallelCheckout } from '../git/partial-index';
import { branchTips, findCommit, requirePosition } from '../git/refs';
import { runGit } from '../git/run';
import { holderOf, listWorktrees } from '../git/worktree-list';
import { withRepositoryLock } from '../journal/repository-lock';
import { type Transaction, transact } from '../journal/transaction';
import { runMoves } from '../move/move';
import { planMove } from '../move/plan';
import type { Operation } from '../operation';
import { getProject, type ProjectRecord } from '../projects/store';
import { deleteTree, removeIfEmpty } from '../system/delete';
import { listFolder, lstat } from '../system/files';
import { localPlace, requireCheckout } from '../threads/place';
import { type ThreadRecord, threads } from '../threads/store';
import { appendNotice } from '../transcripts/store';
import { requestUpkeepFor } from '../upkeep/due';
import { furnish } from '../worktrees/create';
import { includeFile } from '../worktrees/includes';
import { gitDirOf, link } from '../worktrees/register';
import { reserveWorktree } from '../worktrees/reserve';
import { findSpare } from '../worktrees/spare';
import { type WorktreeRecord, worktrees } from '../worktrees/store';
import { surveyCommit } from '../worktrees/survey';
import { snapshots, trash } from './store';
import { sweep } from './trash';

interface Job {
  transaction: Transaction;
  local: Checkout;
  record: WorktreeRecord;
  operation: Operation;
  warnings: string[];
}

/** The snapshot's work, with the files that were written after it was taken. */
async function snapshotSource(id: string): Promise<Source> {
  for (const record of trash.list()) if (record.sweep?.snapshotId === id) await sweep(record.id);
  const capture = readCapture(id);
  const late = captureFolder(id, 'late');
  const newer = byName(Array.from(walk(late, ''), (file) => ({ ...file, untracked: true })));
  // What a cleanup script changed must not come back, but it cannot have made a repository or an empty folder.
  if (snapshots.find(id)?.cleanedUp) {
    for (const [name] of newer) if (!name.split('/').includes('.git')) newer.delete(name);
  }
  const [newerNames, newerFolders] = [
    new Set(newer.keys()),
    new Set([...newer.keys()].flatMap((name) => [...foldersAbove(name)])),
  ];
  const older = capture.work.files.filter(
    ({ name, kind }) => !isWithin(newerNames, name) && !(newerFolders.has(name) && kind !== 'absent'),
  );
  const flaw = await findFlaw({
    ...capture,
    work: { ...capture.work, files: older.filter(({ name }) => !lstat(capture.locate(name))) },
  });
  if (flaw) {
    const message = `The snapshot has lost ${nameToText(flaw)}. Its other files are in ${captureFolder(id, 'files')}.`;
    throw new CoppiceError('damaged_record', message, { path: captureFolder(id) });
  }
  const work = { ...capture.work, files: [...older, ...newer.values()] };
  return { work, locate: (name) => (newer.has(name) ? fileAt(late, name) : capture.locate(name)) };
}

/** Null, with the reason noted, unless the branch is free and still where it was. */
async function branchIfFree({ local, warnings }: Job, { work: { branch, head } }: Source): Promise<string | null> {
  if (!branch) return null;
  const [tips, listed] = await Promise.all([branchTips(local), listWorktrees(local)]);
  const holder = holderOf(listed, branch, []);
  if (tips.get(branch) === head && !holder) return branch;
  const cause = holder ? `is checked out in ${holder}` : tips.has(branch) ? 'has moved on' : 'was deleted';
  warnings.push(`The branch ${branch} ${cause}, so the worktree is detached at ${shortCommit(head)}.`);
  return null;
}

async function fromSnapshot(job: Job, id: string): Promise<Scan> {
  const { transaction, local, record, operation } = job;
  const saved = captureFolder(id, 'git');
  // A spare has Local's sparse patterns and settings, not this worktree's own.
  const isUnusual = listFolder(saved).some((name) => name === 'info' || name === 'config.worktree');
  const [source, spare] = await Promise.all([snapshotSource(id), isUnusual ? null : findSpare(local)]);
  const reservation = await reserveWorktree(transaction, local, { head: source.work.head, spare, site: record });
  for (const name of ['info', 'config.worktree', ...namesIn(saved, '')])
    await deleteTree(fileAt(reservation.gitDir, name));
  await storeFiles([...walk(saved, '')], (name) => fileAt(saved, name), reservation.gitDir, operation);
  const scan = await reservation.fill(operation);
  operation.progress({ step: 'Restoring the snapshot' });
  await runMoves(transaction, [await planMove(scan, onBranch(source, await branchIfFree(job, source)))], operation);
  return scan;
}

/** The folder was deleted behind Coppice's back, but Git still has its HEAD and its index. */
async function fromGitFolder({ transaction, record, operation, warnings }: Job, gitDir: string): Promise<Scan> {
  transaction.onUndo({ do: 'delete', path: record.path });
  fs.mkdirSync(record.path, { recursive: true });
  const checkout = link(record.path, gitDir);
  await runGit(record.path, ['checkout-index', '--all', '--index'], {
    config: parallelCheckout,
    signal: operation.signal,
  });
  warnings.push(
    'The folder had been deleted outside Coppice. Its commits and staged changes are back; other changes were not saved.',
  );
  return scanOf(await readBasis(checkout), cleanWork(record.repository, await requirePosition(checkout)));
}

async function fromCommit({ transaction, local, record, operation, warnings }: Job): Promise<Scan> {
  const head = (await findCommit(local, record.head)) ?? (await requirePosition(local)).head;
  const [{ source }, spare] = await Promise.all([surveyCommit(local, head, operation.signal), findSpare(local)]);
  const scan = await (await reserveWorktree(transaction, local, { head, spare, site: record })).fill(operation);
  await runMoves(transaction, [await planMove(scan, source)], operation);
  warnings.push(`There was no snapshot, so the worktree starts clean at ${shortCommit(head)}.`);
  return scan;
}

/** The caller holds the repository's lock. */
export function bringBack(
  project: ProjectRecord,
  record: WorktreeRecord,
  operation: Operation,
  snapshotId = record.removal?.snapshotId,
) {
  const local = requireCheckout(localPlace(project));
  const gitDir = gitDirOf(record);
  const registeredAt =
    lstat(gitDir) && path.dirname(path.resolve(gitDir, fs.readFileSync(path.join(gitDir, 'gitdir'), 'utf8').trim()));
  if (registeredAt && findCheckout(registeredAt)) {
    const message = `The worktree was moved to ${registeredAt}. Point the thread at it there (coppice locate).`;
    throw new CoppiceError('worktree_unavailable', message, { path: registeredAt });
  }
  if (!removeIfEmpty(record.path)) {
    const message = `${record.path} exists but is not this worktree. Move it away, then restore again.`;
    throw new CoppiceError('would_overwrite', message, { path: record.path });
  }
  return transact(local.repository, async (transaction) => {
    const job: Job = { transaction, local, record, operation, warnings: [] };
    const scan = await (registeredAt
      ? fromGitFolder(job, gitDir)
      : snapshotId
        ? fromSnapshot(job, snapshotId)
        : fromCommit(job));
    const ignored = lstat(includeFile(local))
      ? (await surveyCommit(local, scan.work.head, operation.signal)).ignored
      : [];
    job.warnings.push(...(await furnish(transaction, project, scan, ignored, operation)));
    transaction.onCommit({
      do: 'update',
      store: 'worktrees',
      id: record.id,
      fields: { removal: null, lastUsedAt: Date.now() },
    });
    return job;
  });
}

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
      const { warnings, local } = await bringBack(project, record, operation, snapshotId);
      const thread = threads.update(id, {
        archived: false,
        setup: environment?.hasSetup ? 'pending' : null,
        updatedAt: Date.now(),
      });
      appendNotice(id, 'info', 'Restored the worktree.');
      for (const warning of warnings) appendNotice(id, 'warning', warning);
      if (environment?.hasSetup) beginSetup(id);
      requestUpkeepFor(local);
      return thread;
    },
    operation.signal,
  );
}
