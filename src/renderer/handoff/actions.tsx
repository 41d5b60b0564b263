import { ArrowLeftRight, GitMerge } from 'lucide-react';
import type { Project, Thread } from '../../shared/model';
import type { Action } from '../actions/registry';
import { t } from '../i18n';
import { describeLocation } from '../thread/location';
import { showDialog } from '../ui';
import { deferred } from '../ui/deferred';

const HandoffDialog = deferred(() => import('./HandoffDialog'), 'HandoffDialog');
const ApplyDialog = deferred(() => import('./ApplyDialog'), 'ApplyDialog');

export const openHandoff = (thread: Thread) => showDialog((close) => <HandoffDialog thread={thread} onClose={close} />);

export const handoffTitle = ({ location, visiting }: Thread) =>
  location === 'worktree'
    ? t('Hand off to Local')
    : visiting
      ? t('Hand back to the worktree')
      : t('Hand off to a worktree');

export function moveActions(thread: Thread, project: Project | undefined): Record<'handOff' | 'apply', Action> {
  const disabled = !project?.root || project.missing || thread.archived;
  return {
    handOff: {
      id: 'thread.handoff',
      title: `${handoffTitle(thread)}…`,
      icon: ArrowLeftRight,
      disabled,
      run: () => openHandoff(thread),
    },
    apply: {
      id: 'thread.apply',
      title: t('Apply to Local…'),
      icon: GitMerge,
      disabled: disabled || thread.location === 'local' || !describeLocation(thread).available,
      run: () => showDialog((close) => <ApplyDialog thread={thread} onClose={close} />),
    },
  };
}
