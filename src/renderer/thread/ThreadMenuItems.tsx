import type { Thread } from '../../shared/model';
import { ActionItems } from '../actions/ActionItems';
import { forkActions } from '../conversation/history';
import { moveActions } from '../handoff/actions';
import { useProject } from '../state/workspace';
import { MenuSeparator } from '../ui';
import { threadActions } from './actions';

export function ThreadMenuItems({ thread }: { thread: Thread }) {
  const { organise, share, finish } = threadActions(thread);
  const project = useProject(thread.projectId);
  const { handOff, apply } = moveActions(thread, project);
  return (
    <>
      <ActionItems actions={organise} />
      <MenuSeparator />
      <ActionItems actions={[handOff, apply, ...forkActions(thread, project)]} />
      <MenuSeparator />
      <ActionItems actions={share} />
      <MenuSeparator />
      <ActionItems actions={finish} />
    </>
  );
}
