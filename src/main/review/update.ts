// Bringing the base branch's new commits into a thread.
import { CoppiceError } from '../../shared/errors';
import { nameSome } from '../../shared/text';
import { retryIfChanged } from '../capture/changed';
import { scanCheckout } from '../capture/scan';
import type { Checkout } from '../git/checkout';
import { isOn, readConfig } from '../git/config';
import { fileAt, type Name, nameToText } from '../git/names';
import { isAncestor } from '../git/refs';
import { gitText } from '../git/run';
import { diffCommits } from '../git/trees';
import { transact } from '../journal/transaction';
import { conflictIn } from '../merge/files';
import { ontoCommit } from '../merge/onto-commit';
import { runMoves } from '../move/move';
import { planMove } from '../move/plan';
import type { Operation } from '../operation';
import { explain, gitAsUser } from '../ship/as-user';
import { commit } from '../ship/commit';
import { withScratch } from '../storage/scratch';
import { lstat } from '../system/files';
import { requireIdle } from '../threads/busy';
import { placeOf } from '../threads/place';
import type { ThreadRecord } from '../threads/store';
import { appendNotice } from '../transcripts/store';
import { baseBranch, changesSince, mergeBase } from './base';
import { uncommittedChanges } from './changes';
import { mergeCommits } from './standing';

async function requireBase(thread: ThreadRecord, checkout: Checkout) {
  requireIdle([checkout.root]);
  const base = await baseBranch(thread, checkout);
  const shared = base && (await mergeBase(checkout, base.tip));
  if (base && shared) return { ...base, shared };
  const message = base
    ? `This checkout has no history in common with ${base.name}. If the clone is shallow, fetch the rest first.`
    : 'This thread has no other branch to update from.';
  throw new CoppiceError('unknown_ref', message);
}

const refusal = (names: Name[], branch: string) =>
  conflictIn(names, (files) => `The thread and ${branch} both changed ${files}, so nothing was updated.`);

async function mergedHead(checkout: Checkout, head: string, base: { name: string; tip: string }): Promise<string> {
  if (await isAncestor(checkout, head, base.tip)) return base.tip;
  const [{ tree, conflicts }, config] = await Promise.all([
    mergeCommits(checkout, head, base.tip),
    readConfig(checkout.root),
  ]);
  if (conflicts.length > 0) throw refusal(conflicts, base.name);
  const signing = isOn(config, 'commit.gpgsign') ? ['-S'] : [];
  const args = ['commit-tree', ...signing, '-p', head, '-p', base.tip, tree];
  return gitText(checkout.root, args, { input: `Merge branch '${base.name}'\n` }).catch((error) => {
    throw explain('commit', error);
  });
}

/** All or nothing, and uncommitted work stays uncommitted. The caller holds the repository's lock. */
export async function updateFromBase(thread: ThreadRecord, checkout: Checkout, { signal }: Operation): Promise<void> {
  const base = await requireBase(thread, checkout);
  if (base.shared === base.tip) return;
  async function attempt(scratch: string): Promise<void> {
    const scan = await scanCheckout(checkout, signal);
    const { head: from, branch: name } = scan.work;
    const to = await mergedHead(checkout, from, base);
    const { source, conflicts } = await ontoCommit(scan, scan, to, scratch);
    if (conflicts.length > 0) throw refusal(conflicts, base.name);
    const plan = await planMove(scan, source);
    await transact(checkout.repository, async (transaction) => {
      const branch = name ? { name, from, to } : null;
      await runMoves(transaction, [plan], { signal, branch, openFolders: [placeOf(thread).cwd] });
      const fields = { base: { commit: base.tip, ref: base.ref } };
      transaction.onCommit({ do: 'update', store: 'threads', id: thread.id, fields });
    });
  }
  await retryIfChanged(() => withScratch(attempt));
  appendNotice(thread.id, 'info', `Updated from ${base.name}.`);
}

/** `git merge` replaces an ignored file without a word. */
async function protectIgnored(checkout: Checkout, base: { name: string; shared: string; tip: string }): Promise<void> {
  const own = new Set((await changesSince(checkout, base.shared)).map(({ name }) => name));
  const files = [...(await diffCommits(checkout, base.shared, base.tip))]
    .filter(([name, { before }]) => !before && !own.has(name) && lstat(fileAt(checkout.root, name)))
    .map(([name]) => nameToText(name));
  if (files.length === 0) return;
  const message = `${base.name} adds ${nameSome(files)}, where this checkout has ignored files. Move those away first.`;
  throw new CoppiceError('would_overwrite', message, { files });
}

/** Commits what is uncommitted and starts an ordinary merge, which `git merge --abort` can end. Gives its conflicts. */
export async function startMergeFromBase(thread: ThreadRecord, checkout: Checkout, operation: Operation) {
  const base = await requireBase(thread, checkout);
  const place = placeOf(thread);
  await protectIgnored(checkout, base);
  const { staged, unstaged } = await uncommittedChanges(checkout);
  if (staged.length > 0) await commit(place, `Save staged work before merging ${base.name}`, false, operation);
  if (unstaged.length > 0) await commit(place, `Save work before merging ${base.name}`, true, operation);
  const failure = await gitAsUser(place, ['merge', '--ff', '--no-edit', base.ref], operation).catch((error) => error);
  const conflicts = (await uncommittedChanges(checkout)).unstaged.filter((change) => change.conflicted);
  if (failure && conflicts.length === 0) throw failure;
  return conflicts.map(({ name }) => nameToText(name));
}
