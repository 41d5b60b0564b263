import fs from 'node:fs';
import { emit } from '../events';
import type { Handlers } from '../operation';
import { makePrivateFolder } from '../system/files';
import { whenAborted } from '../system/waiting';
import { placeOfTarget } from '../threads/place';
import { threads } from '../threads/store';
import { closeAbandonedTurn } from '../turns/abandoned';
import { isRunning } from '../turns/activity';
import { queuedPrompts } from '../turns/queue';
import { attachmentPath, mediaTypeOf, saveAttachment } from './attachments';
import { followed, readLive } from './live';
import { completeMention } from './mentions';
import { pageAfter, pageBefore } from './pages';
import { searchThread, searchThreads } from './search';
import { conversationPath, transcriptSize } from './store';

export const handlers: Handlers<'transcript'> = {
  read({ threadId, before, after, count = 40 }) {
    threads.get(threadId);
    const running = isRunning(threadId);
    if (!running) closeAbandonedTurn(threadId);
    // Read first, so that an item that finishes meanwhile is seen twice and never missed.
    const live = readLive(threadId)?.items ?? [];
    const size = transcriptSize(threadId);
    const page =
      after === undefined
        ? pageBefore(threadId, Math.min(size, before ?? size), count, running)
        : pageAfter(threadId, after, running);
    return { ...page, size, live, queue: queuedPrompts(threadId) };
  },

  async follow({ threadId }, { signal }) {
    const folder = conversationPath(threads.get(threadId).id);
    makePrivateFolder(folder);
    const announce = () => emit({ type: 'transcript.changed', threadId });
    const watcher = fs.watch(folder, (_event, name) => name?.endsWith('.tmp') || announce()).on('error', announce);
    announce();
    followed.push(threadId);
    await whenAborted(signal);
    followed.splice(followed.indexOf(threadId), 1);
    watcher.close();
  },

  search({ query, threadId }, { signal }) {
    const words = query.trim().slice(0, 500);
    if (threadId && !words) return [];
    return threadId ? searchThread(threads.get(threadId), words, signal) : searchThreads(words, signal);
  },

  attach: ({ threadId, mediaType, base64 }) => saveAttachment(threads.get(threadId).id, mediaType, base64),

  attachment: async ({ threadId, name }) =>
    `data:${mediaTypeOf(name)};base64,${await fs.promises.readFile(attachmentPath(threadId, name), 'base64')}`,

  mentions: ({ target, query }, { signal }) => completeMention(placeOfTarget(target), query, signal),
};
