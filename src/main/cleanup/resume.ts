// Put back leaves a visitor's commits on their branch. Once restored, the thread goes on from there in its worktree.
import { scanCheckout } from '../capture/scan';
import { cleanSource, listChanges } from '../capture/work';
import { openCheckout } from '../git/checkout';
import { findCommit } from '../git/refs';
import { transact } from '../journal/transaction';
import { runMoves } from '../move/move';
import { planMove } from '../move/plan';
import type { Operation } from '../operation';
import { threads } from '../threads/store';
import { appendNotice } from '../transcripts/store';
import type { WorktreeRecord } from '../worktrees/store';
import { branchIfFree } from './restoring';

/** The caller holds the repository's lock. */
export async function resumeAfterVisit(id: string, record: WorktreeRecord, operation: Operation): Promise<void> {
  const { resumeAt } = record;
  if (!resumeAt || threads.get(id).location !== 'local') return;
  const scan = await scanCheckout(openCheckout(record.path), operation.signal);
  const { checkout, work } = scan;
  const tip = resumeAt.branch && (await findCommit(checkout, `refs/heads/${resumeAt.branch}`));
  const head = tip || (await findCommit(checkout, resumeAt.head));
  const isAsLeft = listChanges(work).length === 0 && work.head === record.head;
  const warnings =
    head && isAsLeft
      ? []
      : ['The worktree is as it was before the visit to Local. Commits made there are on their branch.'];
  await transact(work.repository, async (transaction) => {
    const fields: Partial<WorktreeRecord> = { resumeAt: null };
    if (head && isAsLeft) {
      const position = { head, branch: await branchIfFree({ local: checkout, warnings }, { ...resumeAt, head }) };
      await runMoves(transaction, [await planMove(scan, cleanSource(work.repository, position))], operation);
      Object.assign(fields, position);
    }
    transaction.onCommit(
      { do: 'update', store: 'worktrees', id: record.id, fields },
      { do: 'update', store: 'threads', id, fields: { location: 'worktree' } },
    );
  });
  for (const warning of warnings) appendNotice(id, 'warning', warning);
}
