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

/** Its start or its last apply, plus the commits that it has since taken from Local, which are not its changes. */
export async function applyBase(
  { appliedCaptureId, base }: ThreadRecord,
  worktree: Scan,
  local: Scan,
  scratch: string,
): Promise<Source> {
  const { checkout, work } = worktree;
  const at = (head: string) => cleanSource(work.repository, { head, branch: null });
  const start = findCapture(appliedCaptureId) ?? at(base?.commit ?? work.head);
  if (start.work.head === work.head) return start;
  const shared = await mergeBase(checkout, work.head, local.work.head);
  // Git collects a commit that both have rewritten.
  if (!(await findCommit(checkout, start.work.head))) return at(shared || local.work.head);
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
