// What Apply to Local measures a thread's changes from.
import type { Scan } from '../capture/scan';
import { findCapture } from '../capture/store';
import { byName, cleanSource, type Source } from '../capture/work';
import type { Checkout } from '../git/checkout';
import { isWithin, type Name } from '../git/names';
import { findCommit } from '../git/refs';
import { gitText } from '../git/run';
import { diffCommits } from '../git/trees';
import { ontoCommit } from '../merge/onto-commit';
import type { ThreadRecord } from '../threads/store';
import type { WorktreeRecord } from '../worktrees/store';

const mergeBase = async ({ root }: Checkout, a: string, b: string) =>
  a === b ? a : gitText(root, ['merge-base', a, b], { expect: [1] });

/** The same work, with its commits since `ancestor` as staged changes. */
async function uncommittedSince(checkout: Checkout, { work, locate }: Source, ancestor: string): Promise<Source> {
  const index = byName(work.index);
  for (const [name, { before, after }] of await diffCommits(checkout, ancestor, work.head)) {
    const staged = index.get(name);
    index.set(name, { name, head: before, entry: staged ? staged.entry : after });
  }
  return { work: { ...work, head: ancestor, index: [...index.values()] }, locate };
}

/**
 * An agent that stashes or cleans its worktree has not asked for the user's work to go. So work that was carried in at
 * the start, and of which the thread has no trace now, is left out of its base.
 */
async function withoutDropped(carried: Source, { checkout, work }: Scan): Promise<{ start: Source; dropped: Name[] }> {
  const committed = (await findCommit(checkout, carried.work.head))
    ? await diffCommits(checkout, carried.work.head, work.head)
    : new Map();
  const present = byName([...work.index, ...work.files]);
  const remains = ({ name }: { name: Name }) => present.has(name) || committed.has(name);
  const { index, files } = carried.work;
  return {
    start: { ...carried, work: { ...carried.work, index: index.filter(remains), files: files.filter(remains) } },
    dropped: files.filter((file) => !remains(file) && !file.incidental).map(({ name }) => name),
  };
}

/** Commits that the thread has taken from Local since `start` are not its changes. */
async function withSharedCommits(start: Source, worktree: Scan, local: Scan, scratch: string): Promise<Source> {
  const { checkout, work } = worktree;
  if (start.work.head === work.head) return start;
  const shared = await mergeBase(checkout, work.head, local.work.head);
  // Git collects a commit that both have rewritten.
  if (!(await findCommit(checkout, start.work.head)))
    return cleanSource(work.repository, { head: shared || local.work.head, branch: null });
  const sharedBefore = shared && (await mergeBase(checkout, start.work.head, shared));
  if (!sharedBefore || sharedBefore === shared) return start;

  const { source, conflicts } = await ontoCommit(
    worktree,
    await uncommittedSince(checkout, start, sharedBefore),
    shared,
    scratch,
  );
  // The thread has settled these conflicts itself, starting from the shared commit's version.
  const settled = new Set(conflicts);
  const isOpen = ({ name }: { name: Name }) => !isWithin(settled, name);
  const { index, files } = source.work;
  return { ...source, work: { ...source.work, index: index.filter(isOpen), files: files.filter(isOpen) } };
}

/** Its last apply, or else its start. `dropped` are the user's own changes that the thread no longer has. */
export async function applyBase(
  thread: ThreadRecord,
  record: WorktreeRecord,
  worktree: Scan,
  local: Scan,
  scratch: string,
) {
  const { repository, head } = worktree.work;
  const capture = findCapture(thread.appliedCaptureId);
  const { start, dropped } =
    capture && capture.createdAt <= record.createdAt
      ? await withoutDropped(capture, worktree)
      : { start: capture ?? cleanSource(repository, { head: thread.base?.commit ?? head, branch: null }), dropped: [] };
  return { base: await withSharedCommits(start, worktree, local, scratch), dropped };
}
