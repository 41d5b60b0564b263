import { ArrowLeftRight, Ellipsis, FileDiff, GitBranchPlus, PanelRight, SquareTerminal } from 'lucide-react';
import type { Project, Thread } from '../../shared/model';
import { runAction, useActions } from '../actions/registry';
import { TitleBar } from '../app/PageFrame';
import { OpenMenu } from '../editors/OpenMenu';
import { RunMenu } from '../environments/RunMenu';
import { titleOf } from '../format';
import { moveActions } from '../handoff/actions';
import { useHostActions } from '../hosts/actions';
import { t } from '../i18n';
import { projectActions } from '../projects/actions';
import { reviewActions } from '../review/actions';
import { ShipMenu } from '../ship/ShipMenu';
import { useCheckoutStatus } from '../state/checkout';
import { togglePane, usePaneOpen } from '../state/navigation';
import { Button, IconButton, Menu } from '../ui';
import { threadActions } from './actions';
import { openCreateBranch } from './create-branch';
import { ThreadMenuItems } from './ThreadMenuItems';
import { Whereabouts } from './Whereabouts';

/** The project's other actions would be mistaken for the thread's own. */
const startsWork = ['project.race', 'project.permanent', 'project.import'];

interface Props {
  thread: Thread;
  project: Project | undefined;
  /** Its folder exists. */
  available: boolean;
}

export function ThreadHeader({ thread, project, available }: Props) {
  const inGit = available && Boolean(project?.root);
  const status = useCheckoutStatus({ threadId: thread.id }, inGit ? thread.cwd : null);
  const detached = inGit && (status.data ?? thread).branch === null && !status.data?.operation;
  const { handOff, apply } = moveActions(thread, project);
  const hostActions = useHostActions(thread, handOff.disabled);
  const reviewOpen = usePaneOpen('review');
  const terminalOpen = usePaneOpen('terminal');

  useActions([
    handOff,
    detached && {
      id: 'thread.branch',
      title: t('Create branch here…'),
      icon: GitBranchPlus,
      run: () => openCreateBranch(thread),
    },
    apply,
    inGit && {
      id: 'pane.review',
      title: t('Toggle changes'),
      icon: FileDiff,
      keys: 'Mod+Alt+B',
      run: () => togglePane('review'),
    },
    available && {
      id: 'pane.terminal',
      title: t('Toggle terminal'),
      icon: SquareTerminal,
      keys: 'Mod+J',
      inTerminal: true,
      run: () => togglePane('terminal'),
    },
    ...(inGit ? reviewActions(thread) : []),
    ...hostActions,
    ...Object.values(threadActions(thread)).flat(),
    ...(project ? projectActions(project).filter(({ id }) => startsWork.includes(id)) : []),
  ]);

  return (
    <header className="@container border-b">
      <TitleBar title={titleOf(thread)}>
        <span className="ml-1 max-w-40 shrink-0 truncate text-faint @max-3xl:hidden">{project?.name}</span>
        <Menu trigger={<IconButton icon={Ellipsis} label={t('Thread actions')} />}>
          <ThreadMenuItems thread={thread} />
        </Menu>
        <span className="flex-1" />
        {available && (
          <>
            <RunMenu thread={thread} />
            {!thread.host && <OpenMenu thread={thread} />}
            {inGit && <ShipMenu thread={thread} />}
            <span className="mx-1 h-4 w-px shrink-0 bg-line-strong" />
            <IconButton
              icon={SquareTerminal}
              label={t('Terminal')}
              keys="Mod+J"
              aria-pressed={terminalOpen}
              onClick={() => togglePane('terminal')}
            />
            {inGit && (
              <IconButton
                icon={PanelRight}
                label={t('Changes')}
                keys="Mod+Alt+B"
                aria-pressed={reviewOpen}
                onClick={() => togglePane('review')}
              />
            )}
          </>
        )}
      </TitleBar>
      <div className="-mt-0.5 flex h-8 items-center gap-1.5 pr-3 pb-2 pl-2.5">
        <Whereabouts thread={thread} project={project} status={status.data} error={status.error} />
        {detached && (
          <Button size="sm" icon={GitBranchPlus} onClick={() => runAction('thread.branch')}>
            {t('Create branch here')}
          </Button>
        )}
        {!handOff.disabled && (
          <Button size="sm" icon={ArrowLeftRight} onClick={handOff.run}>
            {thread.visiting || thread.host ? t('Hand back') : t('Hand off')}
          </Button>
        )}
      </div>
    </header>
  );
}
