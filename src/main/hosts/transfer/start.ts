// A thread that starts on a host is a handoff of Local's commit and work, which Local keeps.
import type { Input } from '../../../shared/contract';
import { CoppiceError } from '../../../shared/errors';
import type { Thread } from '../../../shared/model';
import { retryIfChanged } from '../../capture/changed';
import type { Scan } from '../../capture/scan';
import { readCapture, saveCapture } from '../../capture/store';
import { withRepositoryLock } from '../../journal/repository-lock';
import type { Operation } from '../../operation';
import { getProject } from '../../projects/store';
import { newId } from '../../storage/ids';
import { withLock } from '../../storage/locks';
import { newThreadRecord } from '../../threads/new-record';
import { threads } from '../../threads/store';
import { viewThread } from '../../threads/view';
import { surveyOrigin } from '../../worktrees/create';
import { useHost } from '../manage';
import { counterpartOn, shareTrust } from '../projects';
import { transferLock } from '../store';
import { captureOf, localOf } from './commits';
import { cross } from './cross';
import { saveDeparture } from './departure';
import { here, there } from './ends';
import { requireSendable } from './sendable';

export async function startOnHost(host: string, input: Input<'thread.start'>, operation: Operation): Promise<Thread> {
  const { signal } = operation;
  const { agent, title, environment } = input;
  if (input.location === 'local' || input.worktreePath)
    throw new CoppiceError('usage', 'On a host, a thread starts in a new worktree.');
  const local = localOf(input.projectId);
  operation.progress({ step: 'Connecting' });
  const link = await useHost(host, signal);
  const projectId = (await counterpartOn(host, link, input.projectId)).id;
  await shareTrust(link, input.projectId, projectId);
  const fields = { agent, title, environment: environment ?? null, noSetup: environment === null };
  const thread = newThreadRecord(getProject(input.projectId), { ...fields, location: 'worktree' });

  async function capture(transferId: string): Promise<string[]> {
    const { source, base, carries } = await surveyOrigin(local, input, signal);
    if (carries) await requireSendable(source as Scan, false);
    const modules = await saveDeparture({ ...thread, base }, transferId, source, signal);
    const appliedCaptureId = carries ? newId() : null;
    // No list shows it until it has landed.
    threads.write({
      ...thread,
      base,
      appliedCaptureId,
      away: { host: null, captureId: null },
      leaving: { transferId },
    });
    const sent = readCapture(captureOf(transferId));
    if (appliedCaptureId) await saveCapture(appliedCaptureId, sent, { previous: sent });
    return modules;
  }

  const begin = (transferId: string) =>
    withRepositoryLock(local.repository, () => retryIfChanged(() => capture(transferId)), signal);
  const landing = { threadId: thread.id, projectId, branch: null, notice: `Started on ${host}` };
  const trip = { from: here, to: there(host, link), host, landing, begin };
  await withLock(transferLock(thread.id), () => cross(trip, operation), signal);
  return viewThread(threads.get(thread.id));
}
