import fs from 'node:fs';
import { endMarkedProcesses } from '../system/processes';
import { currentRun, traceOf } from './activity';
import { post, whileRunning } from './mail';

export async function stopTurn(threadId: string): Promise<void> {
  const runId = currentRun(threadId);
  if (!runId) return;
  await post(threadId, { type: 'stop' }, runId);
  await whileRunning(threadId, runId);
}

export async function endThreadWork(threadId: string): Promise<void> {
  await stopTurn(threadId);
  await endMarkedProcesses('COPPICE_AGENT_THREAD', threadId);
  fs.rmSync(traceOf(threadId), { force: true });
}
