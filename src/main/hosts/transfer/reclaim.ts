// Takes a thread back from a host that is gone, as it was when it left.
import { dropCapture, readCapture } from '../../capture/store';
import type { Operation } from '../../operation';
import { getProject } from '../../projects/store';
import { withLock } from '../../storage/locks';
import { startInNewWorktree } from '../../threads/start';
import { threads } from '../../threads/store';
import { appendNotice } from '../../transcripts/store';
import { transferLock } from '../store';
import { captureOf } from './commits';

async function takeBack(id: string, host: string, operation: Operation): Promise<void> {
  const thread = threads.get(id);
  const { away, leaving } = thread;
  const captureId = leaving ? captureOf(leaving.transferId) : away?.captureId;
  // A fork that was made on the host never had files or a conversation here.
  if (!captureId) return threads.remove(id);
  const back = { ...thread, away: null, leaving: null };
  if (!away) threads.write(back);
  else
    await startInNewWorktree(getProject(thread.projectId), back, { capture: readCapture(captureId) }, null, operation);
  await dropCapture(captureId);
  appendNotice(id, 'warning', `Taken back from ${host} as it was when it left. What it did there is still on ${host}.`);
}

export const reclaim = (id: string, host: string, operation: Operation) =>
  withLock(transferLock(id), () => takeBack(id, host, operation), operation.signal);
