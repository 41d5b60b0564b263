import { CoppiceError } from '../../shared/errors';
import { titleFrom } from '../../shared/title';
import { dropCapture } from '../capture/store';
import { call } from '../engine';
import { chooseEnvironment } from '../environments/choose';
import { beginSetup } from '../environments/setup';
import { resolveBase } from '../git/refs';
import { captureNow } from '../history/fork';
import type { Operation } from '../operation';
import { newId } from '../storage/ids';
import { withLock } from '../storage/locks';
import { newThreadRecord } from '../threads/new-record';
import { startInNewWorktree } from '../threads/start';
import { type ThreadRecord, threads } from '../threads/store';
import { titleOf } from '../threads/view';
import { requirePrompt } from '../transcripts/limits';
import { itemsFromEnd } from '../transcripts/pages';
import { appendNotice } from '../transcripts/store';
import { worktrees } from '../worktrees/store';
import { agentFor, type Caller, checkoutOf, environmentOf } from './caller';
import { addJob, settled, startJob } from './jobs';
import { isOfKind, type JobOf, jobs } from './store';

export const mostThreads = 8;
export const deepestThread = 2;
const longestAnswer = 4000;
const longestList = 100;

interface ThreadRequest {
  prompt: string;
  title?: string;
  ref?: string;
  agent?: string;
  model?: string;
}

const threadJobs = () => jobs.list().filter(isOfKind('thread'));

/** Where a new thread would stand among those that tools started. Refuses past the limits. */
function placeInFamily({ project, thread }: Caller) {
  const started = threadJobs().map(({ task }) => task);
  const own = started.find(({ threadId }) => threadId === thread?.id);
  const [family, depth] = [own?.family ?? thread?.id ?? project.id, (own?.depth ?? 0) + 1];
  if (depth > deepestThread) {
    const message = `Threads can be nested ${deepestThread} deep, and this one is at that limit. Do the work here.`;
    throw new CoppiceError('limit_exceeded', message);
  }
  const open = started.filter((task) => task.family === family && threads.find(task.threadId)?.archived === false);
  if (open.length < mostThreads) return { family, depth };
  const message = `This task has already been split into ${mostThreads} threads, which is the limit until the user archives one.`;
  throw new CoppiceError('limit_exceeded', message);
}

/** Without a ref, the new thread gets a copy of the caller's checkout as it is now. Its setup comes later. */
async function startFrom(caller: Caller, record: ThreadRecord, ref: string | undefined, operation: Operation) {
  const { project, thread } = caller;
  if (ref) {
    const base = await resolveBase(checkoutOf(caller), ref);
    return startInNewWorktree(project, { ...record, base }, { base: base.commit, clean: true }, null, operation);
  }
  if (!thread) return startInNewWorktree(project, record, {}, null, operation);
  // The capture stays with the new thread, so that Apply brings over only what it adds.
  const id = newId();
  try {
    const capture = await captureNow(thread, id, operation);
    const base = { commit: capture.work.head, ref: thread.base?.ref ?? null };
    return await startInNewWorktree(project, { ...record, base, appliedCaptureId: id }, { capture }, null, operation);
  } catch (error) {
    if (!threads.find(record.id)) await dropCapture(id);
    throw error;
  }
}

export async function startChild(caller: Caller, request: ThreadRequest, operation: Operation) {
  const { project, thread: parent } = caller;
  const { prompt } = request;
  requirePrompt(prompt);
  await chooseEnvironment(project, environmentOf(caller));
  const record = newThreadRecord(project, {
    agent: await agentFor(caller, request),
    title: request.title || titleFrom(prompt),
    parentId: parent?.id,
    automationId: parent?.automationId,
    noSetup: parent?.noSetup,
  });
  const job = await withLock(`tools-${project.id}`, async () => {
    const place = placeInFamily(caller);
    await startFrom(caller, record, request.ref, operation);
    return addJob(caller, { kind: 'thread', threadId: record.id, prompt, ...place }, 'queued');
  });
  appendNotice(
    record.id,
    'info',
    parent ? `Started by the agent of "${titleOf(parent)}".` : 'Started by an MCP client.',
  );
  await startJob(job.id);
  const { id: threadId, title, cwd } = await call('thread.get', { id: record.id });
  return { threadId, title, cwd, commit: threads.get(threadId).base?.commit };
}

/** The job's own process does this, so that neither the setup script nor the turn ends with the caller's agent. */
export async function runChild(caller: Caller, { task }: JobOf<'thread'>, operation: Operation): Promise<void> {
  const { threadId, prompt } = task;
  const { worktreeId } = threads.get(threadId);
  const environment = await chooseEnvironment(caller.project, environmentOf(caller));
  if (environment && worktreeId) {
    worktrees.update(worktreeId, { environment: environment.name });
    threads.update(threadId, { environment: environment.name, setup: environment.hasSetup ? 'pending' : null });
    if (environment.hasSetup) beginSetup(threadId);
  }
  await call('turn.run', { threadId, text: prompt }, operation);
}

function lastAnswer(threadId: string): string | null {
  for (const item of itemsFromEnd(threadId)) {
    if (item.kind === 'prompt' && item.turn) break;
    if (item.kind === 'end' && item.error) return item.error.message;
    if (item.kind === 'message' || (item.kind === 'command' && item.typed)) return item.text.slice(-longestAnswer);
  }
  return null;
}

/** Only the threads that the caller started show what they answered. */
export async function listThreads({ project, thread: self }: Caller) {
  const own = threadJobs().filter(({ callerId }) => callerId === (self?.id ?? null));
  const started = new Map(own.map((job) => [job.task.threadId, settled(job)]));
  const all = (await call('thread.list', {})).filter(({ projectId }) => projectId === project.id);
  const listed = all.filter(({ id }, index) => index < longestList || started.has(id) || id === self?.id);
  const data = listed.map(({ id, title, location, cwd, branch, running, needsApproval, outcome }) => {
    const job = started.get(id);
    const waiting = job && (job.state === 'failed' ? 'failed' : job.state !== 'done' && 'running');
    const status = needsApproval ? 'needs_approval' : running ? 'running' : (outcome ?? (waiting || 'idle'));
    const answer = job && { answer: lastAnswer(id) ?? job.error?.message ?? null };
    return {
      threadId: id,
      title,
      status,
      location,
      cwd,
      branch,
      isYou: id === self?.id,
      startedByYou: Boolean(job),
      ...answer,
    };
  });
  return { data, omitted: all.length - listed.length };
}
