import { Server } from 'lucide-react';
import type { Thread } from '../../shared/model';
import type { Action } from '../actions/registry';
import { handoffTitle, openHandoff } from '../handoff/actions';
import { useHosts } from './hosts';

/** Hand off to each host that the thread is not on. */
export function useHostActions(thread: Thread, disabled?: boolean): Action[] {
  return (useHosts().data ?? []).map(({ name: host }) => ({
    id: `thread.handoff.${host}`,
    title: `${handoffTitle(thread, { to: 'worktree', host })}…`,
    icon: Server,
    disabled: disabled || thread.host?.name === host,
    run: () => openHandoff(thread, { to: 'worktree', host }),
  }));
}
