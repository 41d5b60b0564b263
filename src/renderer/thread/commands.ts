import { GitBranchPlus } from 'lucide-react';
import type { Project, Thread } from '../../shared/model';
import { useActions } from '../actions/registry';
import { forkActions } from '../conversation/history';
import { moveActions } from '../handoff/actions';
import { useHostActions } from '../hosts/actions';
import { t } from '../i18n';
import { projectActions } from '../projects/actions';
import { reviewActions } from '../review/actions';
import { threadActions } from './actions';
import { openCreateBranch } from './create-branch';
import { toggleChanges, toggleTerminal } from './panes';

/** The project's other actions would be mistaken for the thread's own, so they go by its name. */
const startsWork = ['project.race', 'project.permanent', 'project.import'];

/** Puts what can be done with the open thread in the command menu. */
export function useThreadCommands(
  thread: Thread,
  project: Project | undefined,
  { available, inGit, detached }: Record<'available' | 'inGit' | 'detached', boolean>,
): void {
  const { handOff, apply } = moveActions(thread, project);
  const hostActions = useHostActions(thread, handOff.disabled);
  useActions([
    handOff,
    detached && {
      id: 'thread.branch',
      title: t('Create branch here…'),
      icon: GitBranchPlus,
      run: () => openCreateBranch(thread),
    },
    apply,
    inGit && toggleChanges(),
    available && toggleTerminal(),
    ...(inGit ? reviewActions(thread) : []),
    ...hostActions,
    ...Object.values(threadActions(thread)).flat(),
    ...forkActions(thread, project),
    ...(project ? projectActions(project) : []).map((action) =>
      startsWork.includes(action.id) ? action : { ...action, subject: project?.name },
    ),
  ]);
}
