// The end that a thread leaves. It keeps everything until it is told that the thread has arrived.
import type { Departure } from '../../../shared/commands/peer';
import type { Input } from '../../../shared/contract';
import { toErrorData } from '../../../shared/errors';
import { plural } from '../../../shared/text';
import { requireStamps, retryIfChanged } from '../../capture/changed';
import { type Scan, scanCheckout } from '../../capture/scan';
import { dropCapture, readCapture, saveCapture } from '../../capture/store';
import { listChanges, type Source, summarise } from '../../capture/work';
import { findCheckout } from '../../git/checkout';
import { findCommit } from '../../git/refs';
import { planHandoff } from '../../handoff/plan';
import { vacated } from '../../handoff/route';
import { handOff } from '../../handoff/run';
import { withRepositoryLock } from '../../journal/repository-lock';
import { transact } from '../../journal/transaction';
import { sameEntry } from '../../move/differences';
import { runMoves } from '../../move/move';
import { planMove } from '../../move/plan';
import type { Operation } from '../../operation';
import { getProject } from '../../projects/store';
import { withLock } from '../../storage/locks';
import { deleteTree } from '../../system/delete';
import { requireIdle, requireSetupEnded } from '../../threads/busy';
import { folderIn, placeOf, requireCheckout } from '../../threads/place';
import { type ThreadRecord, threads } from '../../threads/store';
import { isRunning, stopThreadWork } from '../../turns/activity';
import { worktrees } from '../../worktrees/store';
import { parcelLock, parcelPath } from './chunks';
import { captureOf, localOf, modulesOf } from './commits';
import { requireSendable } from './sendable';

/** Sees past an earlier transfer that holds the thread still. A new one replaces it. */
const checkoutOf = (thread: ThreadRecord) => requireCheckout(placeOf({ ...thread, leaving: null }));

async function requireMovable(thread: ThreadRecord, scan: Scan): Promise<void> {
  requireIdle([scan.checkout.root], [thread.id]);
  requireSetupEnded(thread);
  await requireSendable(scan, thread.location === 'worktree');
}

export async function describeDeparture(
  { threadId }: Input<'peer.departure'>,
  { signal }: Operation,
): Promise<Departure> {
  const thread = threads.get(threadId);
  const scan = await scanCheckout(checkoutOf(thread), signal);
  const { head, branch } = scan.work;
  const blocker = await requireMovable(thread, scan).then(() => null, toErrorData);
  const common = { head, moves: summarise(scan.work), running: isRunning(threadId) };
  if (thread.location === 'local') {
    const plan = await planHandoff({ id: threadId, to: 'worktree', noSetup: true }, signal);
    return { ...common, end: plan.from, branch: plan.branch, blocker: blocker ?? plan.blocker };
  }
  const now = { head, branch, changes: common.moves.count };
  const end = { location: thread.location, path: scan.checkout.root, now, after: { head, branch: null, changes: 0 } };
  return { ...common, end, branch, blocker };
}

/** The base is kept with the work, since a rebase may have left it out of the thread's history. */
export async function saveDeparture(thread: ThreadRecord, transferId: string, source: Source, signal: AbortSignal) {
  const base = thread.base && (await findCommit(localOf(thread.projectId), thread.base.commit));
  await dropCapture(captureOf(transferId));
  await saveCapture(captureOf(transferId), source, {
    signal,
    alsoKeep: base && base !== source.work.head ? [base] : [],
  });
  await requireStamps(source);
  return modulesOf(source.work).map(([module]) => module);
}

/** A thread leaves Local by way of its worktree, so that Local gets back what it had. */
async function leaveLocal({ id, location, worktreeId, noSetup }: ThreadRecord, operation: Operation): Promise<void> {
  if (location !== 'local') return;
  const hadWorktree = worktreeId && findCheckout(worktrees.get(worktreeId).path);
  await handOff({ id, to: 'worktree', noSetup: true }, operation);
  if (!hadWorktree && !noSetup) threads.update(id, { owesSetup: true });
}

export function freeze({ threadId, transferId }: Input<'peer.freeze'>, operation: Operation): Promise<string[]> {
  const { signal, progress } = operation;
  async function capture(): Promise<string[]> {
    if (isRunning(threadId)) progress({ step: 'Stopping the agent' });
    await stopThreadWork(threadId);
    const thread = threads.get(threadId);
    const scan = await scanCheckout(checkoutOf(thread), signal);
    await requireMovable(thread, scan);
    const modules = await saveDeparture(thread, transferId, scan, signal);
    signal.throwIfAborted();
    threads.update(threadId, { leaving: { transferId } });
    return modules;
  }
  return withLock(parcelLock(threadId), async () => {
    await leaveLocal(threads.get(threadId), operation);
    return withRepositoryLock(
      localOf(threads.get(threadId).projectId).repository,
      () => retryIfChanged(capture),
      signal,
    );
  });
}

async function holdsExactly(scan: Scan, sent: Source): Promise<boolean> {
  if (scan.work.head !== sent.work.head) return false;
  const plan = await planMove(scan, sent);
  if (plan.incoming.length + plan.outgoing.length > 0) return false;
  if (!plan.differences.every(({ now, wanted }) => sameEntry(now.entry, wanted.entry))) return false;
  for (const inner of plan.submodules) if (!inner.scan || !(await holdsExactly(inner.scan, inner.target))) return false;
  return true;
}

/** Leaves the worktree detached and clean, unless it has changed since the capture. Gives a warning if it has. */
async function vacate(thread: ThreadRecord, transferId: string): Promise<string | null> {
  const record = thread.worktreeId ? worktrees.get(thread.worktreeId) : null;
  const checkout = record && !record.removal && findCheckout(record.path);
  if (!record || !checkout) return null;
  requireIdle([checkout.root]);
  const scan = await scanCheckout(checkout);
  const { head, branch } = scan.work;
  const sent = readCapture(captureOf(transferId));
  const count = listChanges(scan.work).length;
  if (!(await holdsExactly(scan, sent))) {
    if (head === sent.work.head && !branch && count === 0) return null;
    return `${checkout.root} on the machine that the thread left was changed during the handoff, so it was left as it is, with ${plural(count, 'uncommitted change')}. The newer changes did not come along.`;
  }
  const plan = await planMove(scan, vacated(scan, { head, branch: null }));
  await transact(checkout.repository, async (transaction) => {
    await runMoves(transaction, [plan], { openFolders: [folderIn(checkout.root, getProject(thread.projectId))] });
    transaction.onCommit({ do: 'update', store: 'worktrees', id: record.id, fields: { head } });
  });
  return null;
}

/** Safe to repeat. `to` is where the thread has gone, if this computer follows it there. */
export function concludeHere(
  { threadId, transferId, arrived }: Input<'peer.conclude'>,
  to?: { host: string; projectId: string },
) {
  return withLock(parcelLock(threadId), async () => {
    const thread = threads.find(threadId);
    const captureId = captureOf(transferId);
    let warning: string | null = null;
    if (thread?.leaving?.transferId === transferId && arrived) {
      const clearAway = async () =>
        withRepositoryLock(localOf(thread.projectId).repository, () =>
          retryIfChanged(() => vacate(thread, transferId)),
        );
      warning = await clearAway().catch(
        (error) => `The worktree that the thread left still has a copy of its work. ${toErrorData(error).message}`,
      );
      const away = { host: null, captureId, ...to };
      threads.update(threadId, { leaving: null, away, setup: null, ...(!to && { pinned: false }) });
    } else if (thread?.leaving?.transferId === transferId) {
      if (!thread.away) threads.update(threadId, { leaving: null });
      // It was to start on a host, and never came to be.
      else threads.remove(threadId);
      if (thread.away && thread.appliedCaptureId) await dropCapture(thread.appliedCaptureId);
    }
    if (!arrived) await dropCapture(captureId);
    if (!threads.find(threadId)?.leaving) await deleteTree(parcelPath(threadId, 'out'));
    return warning;
  });
}

export const conclude = (input: Input<'peer.conclude'>) => concludeHere(input);
