// Keeps one spare for each of the most recently used large repositories.
import { setTimeout as sleep } from 'node:timers/promises';
import { isSparse, readBasis, scanCheckout } from '../capture/scan';
import { cleanSource } from '../capture/work';
import { discardWorktree } from '../cleanup/trash';
import { type Checkout, findCheckout } from '../git/checkout';
import { field } from '../git/index-file';
import { readPosition } from '../git/refs';
import { runGit } from '../git/run';
import { withRepositoryLock } from '../journal/repository-lock';
import { transact } from '../journal/transaction';
import { runMoves } from '../move/move';
import { planMove } from '../move/plan';
import type { Operation } from '../operation';
import { getProject, listProjects, type ProjectRecord } from '../projects/store';
import { readSettings } from '../settings/store';
import { keyOf } from '../storage/ids';
import { formatVersion } from '../storage/json-file';
import { freeBytes } from '../system/disk';
import { threads } from '../threads/store';
import { deservesSpare } from '../upkeep/due';
import { gitDirOf, worktreeRoot } from './register';
import { newWorktreeRecord, reserveWorktree } from './reserve';
import { findSpare, isUntouched, recipeFor, suits } from './spare';
import { type SpareRecord, spares, worktrees } from './store';

const mostSpares = 3;
const spaceToLeave = 2 * 1024 ** 3;

async function wantedCheckouts(): Promise<Map<string, { project: ProjectRecord; local: Checkout }>> {
  if (!readSettings()['worktrees.spare'] || freeBytes(worktreeRoot()) < spaceToLeave) return new Map();
  const lastUse = new Map<string, number>();
  for (const { projectId, updatedAt } of await threads.listInSlices())
    lastUse.set(projectId, Math.max(updatedAt, lastUse.get(projectId) ?? 0));
  const large = listProjects()
    .filter(({ hidden }) => !hidden)
    .sort((a, b) => (lastUse.get(b.id) ?? 0) - (lastUse.get(a.id) ?? 0))
    .flatMap((project) => {
      const local = project.root && findCheckout(project.root);
      return local && deservesSpare(local) ? [[keyOf(local.root), { project, local }] as const] : [];
    });
  return new Map([...new Map(large)].slice(0, mostSpares));
}

/** A spare that someone has worked in becomes an ordinary worktree, so that its removal takes a snapshot. */
export async function dropSpare(id: string): Promise<void> {
  const repository = spares.find(id)?.repository;
  if (!repository) return;
  await withRepositoryLock(repository, async () => {
    const record = spares.find(id);
    if (!record) return;
    const site = { id: record.worktreeId, path: record.path, repository };
    const checkout = findCheckout(record.path);
    const scan = checkout && (await scanCheckout(checkout).catch(() => null));
    await transact(repository, async (transaction) => {
      transaction.onCommit({ do: 'remove', store: 'spares', id });
      if (!checkout || (scan && isUntouched(record, scan)))
        return discardWorktree(transaction, record.path, gitDirOf(site), null);
      worktrees.write(newWorktreeRecord(getProject(record.projectId), { ...site, head: record.head }));
    });
  });
}

/** Git re-reads, at every status, each file that is as new as the index. A second later that can be put right. */
async function settleIndex({ root }: Checkout, signal: AbortSignal): Promise<void> {
  await sleep(1010 - (Date.now() % 1000), undefined, { signal });
  await runGit(root, ['update-index', '-q', '--refresh', '--force-write-index'], { expect: [1], signal });
}

/** Brings an existing spare to Local's commit, so that the difference left for a start stays small. */
async function catchUp(local: Checkout, head: string): Promise<boolean> {
  return withRepositoryLock(local.repository, async () => {
    const spare = await findSpare(local);
    if (!spare || !(await suits(spare, head))) return false;
    if (spare.record.head === head) return true;
    const plan = await planMove(spare.scan, cleanSource(local.repository, { head, branch: null }));
    await transact(local.repository, async (transaction) => {
      await runMoves(transaction, [plan]);
      transaction.onCommit({ do: 'update', store: 'spares', id: spare.record.id, fields: { head } });
    });
    return true;
  });
}

async function keepSpare(project: ProjectRecord, local: Checkout, operation: Operation): Promise<SpareRecord | null> {
  const id = keyOf(local.root);
  const [basis, position] = await Promise.all([readBasis(local), readPosition(local)]);
  const recipe = recipeFor(local, basis.config);
  const existing = spares.find(id);
  const isCurrent = existing?.head === position?.head && existing?.recipe === recipe && findCheckout(existing.path);
  if (isCurrent || (existing && position && (await catchUp(local, position.head)))) return null;
  await dropSpare(id);

  let bytes = 0;
  for (let at = 0; at < basis.index.count; at++) bytes += basis.index.number(at, field.size) + 4096;
  // Sparse patterns are a checkout's own and change often, and a sparse checkout is small anyway.
  if (!position || isSparse(basis) || freeBytes(worktreeRoot()) < spaceToLeave + 2 * bytes) return null;
  const { repository } = local;
  const { head } = position;
  return transact(repository, async (transaction) => {
    const site = await withRepositoryLock(repository, () => reserveWorktree(transaction, local, { head, spare: null }));
    await settleIndex((await site.fill(operation)).checkout, operation.signal);
    const record = {
      version: formatVersion,
      id,
      worktreeId: site.id,
      projectId: project.id,
      repository,
      path: site.path,
      head,
      recipe,
      readyAt: Date.now(),
    };
    transaction.onCommit({ do: 'write', store: 'spares', record });
    return record;
  });
}

/** Gives the paths of the spares that it made. */
export async function keepSpares(operation: Operation): Promise<string[]> {
  const wanted = await wantedCheckouts();
  for (const { id } of spares.list()) if (!wanted.has(id)) await dropSpare(id);
  const made: string[] = [];
  for (const { project, local } of wanted.values()) {
    // Whatever stops a spare will stop a cold start too, which reports it to someone who is looking.
    const record = await keepSpare(project, local, operation).catch(() => operation.signal.throwIfAborted());
    if (record) made.push(record.path);
  }
  return made;
}
