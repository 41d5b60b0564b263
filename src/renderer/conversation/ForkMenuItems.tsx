import { Copy, GitFork, MessageCircleQuestion } from 'lucide-react';
import type { Thread } from '../../shared/model';
import { t } from '../i18n';
import { useProject } from '../state/workspace';
import { MenuItem } from '../ui';
import { fork } from './history';

interface Props {
  thread: Thread;
  /** The last turn to copy. The default is all of them. */
  turn?: number;
  withFiles?: boolean;
}

export function ForkMenuItems({ thread, turn, withFiles = true }: Props) {
  const inGit = Boolean(useProject(thread.projectId)?.root);
  const homeless = thread.location === 'worktree' && thread.worktree?.state !== 'ready';
  const explained = (description: string) => (turn ? description : undefined);
  return (
    <>
      <MenuItem
        icon={GitFork}
        disabled={!inGit || !withFiles || (homeless && !turn)}
        description={explained(t('With the files as they were then'))}
        onClick={() => fork(thread, 'worktree', turn)}
      >
        {t('Fork into a new worktree')}
      </MenuItem>
      <MenuItem
        icon={Copy}
        disabled={homeless}
        description={explained(t('Shares the files as they are now'))}
        onClick={() => fork(thread, 'here', turn)}
      >
        {t('Fork here')}
      </MenuItem>
      <MenuItem
        icon={MessageCircleQuestion}
        disabled={homeless}
        description={explained(t('A fork that is not saved'))}
        onClick={() => fork(thread, 'side', turn)}
      >
        {t('Ask on the side')}
      </MenuItem>
    </>
  );
}
