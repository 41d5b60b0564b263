import type { Thread } from '../../shared/model';
import { ActionItems } from '../actions/ActionItems';
import { ForkMenuItems } from '../conversation/ForkMenuItems';
import { moveActions } from '../handoff/actions';
import { useProject } from '../state/workspace';
import { MenuSeparator } from '../ui';
import { threadActions } from './actions';

export function ThreadMenuItems({ thread }: { thread: Thread }) {
  const { organise, share, finish } = threadActions(thread);
  const { handOff, apply } = moveActions(thread, useProject(thread.projectId));
  return (
    <>
      <ActionItems actions={organise} />
      <MenuSeparator />
      <ActionItems actions={[handOff, apply]} />
      <ForkMenuItems thread={thread} />
      <MenuSeparator />
      <ActionItems actions={share} />
      <MenuSeparator />
      <ActionItems actions={finish} />
    </>
  );
}
