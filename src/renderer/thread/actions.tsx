import { Archive, ArchiveRestore, Copy, FolderOpen, Link, Mail, Pencil, Pin, PinOff } from 'lucide-react';
import type { Thread } from '../../shared/model';
import { copyPath, reveal, revealLabel } from '../actions/desktop';
import type { Action } from '../actions/registry';
import { call, desktop } from '../engine/client';
import { withScriptApproval } from '../environments/script-approval';
import { titleOf } from '../format';
import { t } from '../i18n';
import { currentRoute, openNewThread, openThread } from '../state/navigation';
import { refreshThread } from '../state/workspace';
import { confirm, showDialog, toast } from '../ui';
import { NameDialog } from '../ui/NameDialog';
import { withSlowToast } from '../ui/slow-toast';
import { describeLocation } from './location';

export const renameThread = ({ id, title }: Thread) =>
  showDialog((close) => (
    <NameDialog
      title={t('Rename thread')}
      label={t('Title')}
      initial={title}
      action={t('Rename')}
      onSubmit={(title) => call('thread.update', { id, title })}
      onClose={close}
    />
  ));

export async function restoreThread(thread: Thread): Promise<void> {
  const { id, projectId } = thread;
  await withSlowToast(t('Restoring “{{title}}”', { title: titleOf(thread) }), (options) =>
    withScriptApproval(
      projectId,
      () => call('thread.restore', { id }, options),
      () => call('thread.restore', { id, noSetup: true }, options),
    ),
  );
  await refreshThread(id);
}

function leave({ id, projectId }: Thread): boolean {
  const route = currentRoute();
  const open = route.page === 'thread' && route.id === id;
  if (open) openNewThread(projectId);
  return open;
}

const agreesToStop = () =>
  confirm({
    title: t('Stop and archive this thread?'),
    description: t('Its turn is interrupted. The work so far is kept, and Restore brings it back.'),
    action: t('Stop and archive'),
  });

export async function archiveThread(thread: Thread): Promise<void> {
  if (thread.running && !(await agreesToStop())) return;
  const title = titleOf(thread);
  await withSlowToast(t('Archiving “{{title}}”', { title }), (options) =>
    call('thread.archive', { id: thread.id }, options),
  );
  const wasOpen = leave(thread);
  toast(t('Archived “{{title}}”.', { title }), {
    label: t('Undo'),
    run: () => restoreThread(thread).then(() => wasOpen && openThread(thread.id)),
  });
}

export function threadActions(thread: Thread): Record<'organise' | 'share' | 'finish', Action[]> {
  const { id, pinned, archived, cwd } = thread;
  const disabled = !describeLocation(thread).available;
  const lostWorktree = thread.location === 'worktree' && thread.worktree?.state !== 'ready';
  return {
    organise: [
      { id: 'thread.rename', title: t('Rename thread…'), icon: Pencil, run: () => renameThread(thread) },
      {
        id: 'thread.pin',
        title: pinned ? t('Unpin thread') : t('Pin thread'),
        icon: pinned ? PinOff : Pin,
        disabled: archived,
        run: () => call('thread.update', { id, pinned: !pinned }),
      },
      {
        id: 'thread.unread',
        title: t('Mark as unread'),
        icon: Mail,
        disabled: archived || thread.unread,
        run() {
          leave(thread);
          return call('thread.update', { id, unread: true });
        },
      },
    ],
    share: [
      { id: 'thread.reveal', title: revealLabel(), icon: FolderOpen, disabled, run: () => reveal(cwd) },
      { id: 'thread.copy', title: t('Copy path'), icon: Copy, disabled, run: () => copyPath(cwd) },
      {
        id: 'thread.link',
        title: t('Copy link'),
        icon: Link,
        run: () => desktop('copy', { text: `coppice://thread/${id}` }).then(() => toast(t('Link copied.'))),
      },
    ],
    finish: [
      {
        id: 'thread.restore',
        title: t('Restore thread'),
        icon: ArchiveRestore,
        disabled: !archived && !lostWorktree,
        run: () => restoreThread(thread),
      },
      {
        id: 'thread.archive',
        title: t('Archive thread'),
        icon: Archive,
        disabled: archived,
        run: () => archiveThread(thread),
      },
    ],
  };
}
