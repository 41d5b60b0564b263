import { Copy, GitFork, MessageCircleQuestion, Undo2 } from 'lucide-react';
import type { Thread } from '../../shared/model';
import { useActions } from '../actions/registry';
import { call } from '../engine/client';
import { t } from '../i18n';
import { openThread } from '../state/navigation';
import { storeThreads } from '../state/workspace';
import { confirm, showDialog } from '../ui';
import { deferred } from '../ui/deferred';
import { withProgressToast } from './progress';

const SideFork = deferred(() => import('./SideFork'), 'SideFork');

export async function fork({ id }: Thread, place: 'worktree' | 'here' | 'side', turn?: number): Promise<void> {
  const made = await withProgressToast(t('Forking…'), (options) =>
    call('history.fork', { threadId: id, place, turn }, options),
  );
  storeThreads([made]);
  if (place === 'side') showDialog((close) => <SideFork threadId={made.id} onClose={close} />);
  else openThread(made.id);
}

export async function undoRewind({ id }: Thread, rewind?: number): Promise<void> {
  await withProgressToast(t('Putting the files back…'), (options) =>
    call('history.undoRewind', { threadId: id, rewind }, options),
  );
}

export async function rewind(thread: Thread, turn: number, before = false): Promise<void> {
  const question = {
    title: t('Rewind the files in Local?'),
    description: t('Your own edits since then are taken back too. They are saved first, and Undo returns them.'),
    action: t('Rewind'),
  };
  if (thread.location === 'local' && !(await confirm(question))) return;
  await withProgressToast(t('Rewinding…'), (options) =>
    call('history.rewind', { threadId: thread.id, turn, before }, options),
  );
}

export function useHistoryActions(thread: Thread | null): void {
  useActions(
    thread
      ? [
          {
            id: 'thread.fork',
            title: t('Fork into a new worktree'),
            icon: GitFork,
            run: () => fork(thread, 'worktree'),
          },
          { id: 'thread.forkHere', title: t('Fork here'), icon: Copy, run: () => fork(thread, 'here') },
          {
            id: 'thread.sideFork',
            title: t('Ask on the side'),
            icon: MessageCircleQuestion,
            run: () => fork(thread, 'side'),
          },
          { id: 'thread.undoRewind', title: t('Undo the last rewind'), icon: Undo2, run: () => undoRewind(thread) },
        ]
      : [],
  );
}
