import type { Handlers } from '../operation';
import { threads } from '../threads/store';
import { threadViewer, viewThread } from '../threads/view';
import { closeAbandonedTurn } from '../turns/abandoned';
import { checkpointOf } from './checkpoints';
import { forkThread } from './fork';
import { rewindTo, undoRewind } from './rewind';
import { discardSideFork } from './side';

export const handlers: Handlers<'history'> = {
  fork: async (input, operation) => viewThread(await forkThread(input, operation)),
  discard: ({ threadId }) => discardSideFork(threadId),
  async rewind({ threadId, turn, before }, operation) {
    closeAbandonedTurn(threads.get(threadId).id);
    const side = before ? 'before' : 'after';
    await rewindTo(
      threadId,
      checkpointOf(threadId, turn, side),
      `the files are as they were ${side} turn ${turn}.`,
      operation,
    );
    return viewThread(threads.get(threadId));
  },
  async undoRewind({ threadId, rewind }, operation) {
    await undoRewind(threadId, rewind, operation);
    return viewThread(threads.get(threadId));
  },
  importable: async ({ projectId }) => (await import('./import')).importableThreads(projectId),
  async import({ projectId, ids }, operation) {
    const imported = await (await import('./import')).importThreads(projectId, ids, operation);
    return Promise.all(imported.map(threadViewer()));
  },
};
