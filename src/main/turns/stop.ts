import fs from 'node:fs';
import { endMarkedProcesses } from '../system/processes';
import { closeAbandonedTurn } from './abandoned';
import { currentRun, isRunning, traceOf } from './activity';
import { post, whileRunning } from './mail';
import { threadMarker, unloadSession } from './sessions';

export async function stopTurn(threadId: string): Promise<void> {
  for (let runId = currentRun(threadId); runId; runId = currentRun(threadId)) {
    await post(threadId, { type: 'stop' }, runId);
    await whileRunning(threadId, runId);
  }
}

export async function endThreadWork(threadId: string): Promise<boolean> {
  const wasRunning = isRunning(threadId);
  await stopTurn(threadId);
  const wasLoaded = await unloadSession(threadId);
  const leftBehind = await endMarkedProcesses(threadMarker, threadId);
  fs.rmSync(traceOf(threadId), { force: true });
  closeAbandonedTurn(threadId);
  return wasRunning || wasLoaded || leftBehind;
}
