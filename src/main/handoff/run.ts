// Carries a route out as one transaction. The thread's record switches last.
import fs from 'node:fs';
import { describePosition, plural } from '../../shared/text';
import { retryIfChanged } from '../capture/changed';
import { saveCapture } from '../capture/store';
import { cleanSource, listChanges } from '../capture/work';
import { beginSetup } from '../environments/setup';
import { withRepositoryLock } from '../journal/repository-lock';
import { type Transaction, transact } from '../journal/transaction';
import { runMoves } from '../move/move';
import { type MovePlan, planMove } from '../move/plan';
import { stayingThrough } from '../move/stays';
import type { Operation } from '../operation';
import { getProject } from '../projects/store';
import { newId } from '../storage/ids';
import { formatVersion } from '../storage/json-file';
import { withScratch } from '../storage/scratch';
import { makeFolderIfPossible } from '../system/files';
import { folderIn, localPlace, requireCheckout } from '../threads/place';
import { type ThreadRecord, threads } from '../threads/store';
import { appendNotice } from '../transcripts/store';
import { isRunning, stopThreadWork } from '../turns/activity';
import { requestUpkeepFor } from '../upkeep/due';
import { furnish } from '../worktrees/create';
import { includeFile } from '../worktrees/includes';
import { newWorktreeRecord, reserveWorktree } from '../worktrees/reserve';
import { findSpare } from '../worktrees/spare';
import { allIgnored } from '../worktrees/survey';
import { environmentFor, findWholeRoute } from './foresee';
import { observe, type Situation } from './observe';
import type { HandoffRequest, Route } from './route';

interface Handoff {
  situation: Situation;
  route: Route;
  request: HandoffRequest;
  transaction: Transaction;
  operation: Operation;
}

/** Saves what the destination holds. Local's is saved even when clean, for its branch and its index flags. */
async function setAside(
  { situation, route, request, transaction, operation }: Handoff,
  arrival: MovePlan,
): Promise<string> {
  const id = newId();
  const outgoing = new Set(arrival.outgoing.map(({ name }) => name));
  if (route.displaces) operation.progress({ step: 'Setting work aside' });
  transaction.onUndo({ do: 'dropCapture', id });
  await saveCapture(id, arrival.scan, { isLeaving: ({ name }) => outgoing.has(name), signal: operation.signal });
  const threadId = request.to === 'local' ? situation.thread.id : null;
  const record = {
    version: formatVersion,
    id,
    projectId: situation.project.id,
    path: arrival.scan.checkout.root,
    threadId,
    problem: null,
    staying: stayingThrough(arrival),
    createdAt: Date.now(),
  };
  transaction.onCommit({ do: 'write', store: 'setAsides', record });
  return id;
}

/** For a thread that began in Local. */
async function firstWorktree({ situation, route, request, transaction, operation }: Handoff) {
  const { thread, project, local } = situation;
  const { head, repository } = local.work;
  const environment = await environmentFor(situation, request);
  const reservation = await reserveWorktree(transaction, local.checkout, {
    head,
    spare: await findSpare(local.checkout),
  });
  const scan = await reservation.fill(operation);
  const record = newWorktreeRecord(project, {
    ...reservation,
    repository,
    head,
    ownerId: thread.id,
    environment: environment?.name,
  });
  transaction.onCommit({ do: 'write', store: 'worktrees', record });
  const fields: Partial<ThreadRecord> = {
    worktreeId: record.id,
    environment: record.environment,
    setup: environment?.hasSetup ? 'pending' : null,
  };
  // Apply to Local measures from here, since Local keeps the commits that the thread has made so far.
  if (route.remaining.work.head === head) {
    fields.appliedCaptureId = newId();
    transaction.onUndo({ do: 'dropCapture', id: fields.appliedCaptureId });
    await saveCapture(fields.appliedCaptureId, cleanSource(repository, local.work));
  }
  return { arrival: await planMove(scan, route.arriving), fields };
}

async function carryOut(handoff: Handoff): Promise<void> {
  const { situation, route, request, transaction, operation } = handoff;
  const { thread, project, local, record, earlier } = situation;
  const { arrival, fields } = route.moves.arrival
    ? { arrival: route.moves.arrival, fields: {} }
    : await firstWorktree(handoff);
  const setAsideId = request.to === 'local' || route.displaces ? await setAside(handoff, arrival) : null;

  operation.progress({ step: 'Moving files' });
  const plans = [arrival, ...(route.moves.departure ? [route.moves.departure] : [])];
  const openFolders = plans.map(({ scan }) => folderIn(scan.checkout.root, project));
  await runMoves(transaction, plans, {
    branch: route.branch,
    consumesTarget: true,
    openFolders,
    signal: operation.signal,
  });
  if (!record) {
    // Local's own list may be part of the work that has just moved.
    const patternFile = [arrival.scan, local].map(({ checkout }) => includeFile(checkout)).find(fs.existsSync);
    route.notes.push(
      ...(await furnish(transaction, project, arrival.scan, allIgnored(local), operation, { patternFile })),
    );
  }
  for (const folder of openFolders) makeFolderIfPossible(folder);

  if (earlier && route.stranded) {
    transaction.onCommit({
      do: 'update',
      store: 'setAsides',
      id: earlier.id,
      fields: { threadId: null, problem: route.stranded },
    });
  } else if (earlier)
    transaction.onCommit({ do: 'remove', store: 'setAsides', id: earlier.id }, { do: 'dropCapture', id: earlier.id });
  const now = Date.now();
  if (record)
    transaction.onCommit({
      do: 'update',
      store: 'worktrees',
      id: record.id,
      fields: {
        head: route.from.work.head,
        branch: request.to === 'local' ? null : route.arriving.work.branch,
        lastUsedAt: now,
      },
    });
  const arrived = request.to === 'local' ? { visitId: setAsideId, setup: null } : { visitId: null, ...fields };
  transaction.onCommit({
    do: 'update',
    store: 'threads',
    id: thread.id,
    fields: { ...arrived, location: request.to, updatedAt: now },
  });
}

function announce(
  { thread }: Situation,
  { to, arriving, displaces, stranded, notes }: Route,
  request: HandoffRequest,
): void {
  const { branch } = arriving.work;
  const place = `${request.to === 'local' ? 'Local' : 'the worktree'}${branch ? ` on ${branch}` : `, ${describePosition(arriving.work)}`}`;
  const displaced = to && displaces ? listChanges(to.work).length : 0;
  appendNotice(
    thread.id,
    'handoff',
    `Handed off to ${place}.${displaces ? ` Set aside ${displaced ? plural(displaced, 'change') : 'commits'} that it held.` : ''}`,
  );
  for (const note of stranded ? [...notes, stranded] : notes) appendNotice(thread.id, 'warning', note);
}

/** What has to happen before the move, if anything. The route is found again afterwards. */
function preparation(situation: Situation, route: Route, request: HandoffRequest, operation: Operation) {
  const { thread, project, record } = situation;
  const { sendsHome } = route;
  if (sendsHome) {
    return () => {
      operation.progress({ step: 'Handing the other thread back' });
      return handOffLocked({ id: sendsHome.id, to: 'worktree', swap: true, noSetup: request.noSetup }, operation);
    };
  }
  if (!record || route.to) return null;
  return async () => {
    const environment = await environmentFor(situation, request);
    const { warnings } = await (await import('../cleanup/bring-back')).bringBack(project, record, operation);
    for (const warning of warnings) appendNotice(thread.id, 'warning', warning);
    return environment?.hasSetup;
  };
}

/** The caller holds the repository's lock. */
async function handOffLocked(request: HandoffRequest, operation: Operation): Promise<void> {
  let needsSetup = false;
  async function attempt(scratch: string): Promise<'again' | 'done'> {
    if (threads.get(request.id).location === request.to) return 'done';
    operation.progress({ step: 'Reading both checkouts' });
    const situation = await observe(request.id, operation.signal);
    const route = await findWholeRoute(situation, request, scratch, operation.signal);
    if (route.blockers[0]) throw route.blockers[0];
    if (isRunning(request.id)) operation.progress({ step: 'Stopping the agent' });
    if (await stopThreadWork(request.id)) return 'again';
    const prepare = preparation(situation, route, request, operation);
    if (prepare) {
      needsSetup = (await prepare()) === true || needsSetup;
      return 'again';
    }
    await transact(situation.local.work.repository, (transaction) =>
      carryOut({ situation, route, request, transaction, operation }),
    );
    announce(situation, route, request);
    if (needsSetup) threads.update(request.id, { setup: 'pending' });
    if (threads.get(request.id).setup === 'pending') beginSetup(request.id);
    if (!route.to || needsSetup) requestUpkeepFor(situation.local.checkout);
    return 'done';
  }
  while ((await retryIfChanged(() => withScratch(attempt))) === 'again');
}

export async function handOff(request: HandoffRequest, operation: Operation): Promise<ThreadRecord> {
  const { repository } = requireCheckout(localPlace(getProject(threads.get(request.id).projectId)));
  await withRepositoryLock(repository, () => handOffLocked(request, operation), operation.signal);
  return threads.get(request.id);
}
