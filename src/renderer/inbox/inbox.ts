// What waits for the user. Each list is read once for the whole window, and again when the engine says that it changed.
import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import { coalesce } from '../../shared/coalesce';
import type { EngineEvent } from '../../shared/contract';
import { isUnseen } from '../../shared/inbox';
import { call, subscribe } from '../engine/client';
import { useWorkspace } from '../state/workspace';
import { showError } from '../ui';

function sharedList<Item>(read: () => Promise<Item[]>, changed: EngineEvent['type']): () => Item[] {
  const useList = create<{ items: Item[] }>(() => ({ items: [] }));
  const refresh = coalesce(() => read().then((items) => useList.setState({ items }), showError));
  let following = false;
  return function useSharedList() {
    useEffect(() => {
      if (following) return;
      following = true;
      subscribe(({ type }) => type === changed && refresh());
      // A process that was killed sends no event.
      window.addEventListener('focus', refresh);
      void refresh();
    }, []);
    return useList(({ items }) => items);
  };
}

export const useRuns = sharedList(() => call('automation.runs', {}), 'automationRuns.changed');
export const useRaces = sharedList(() => call('race.list', {}), 'races.changed');
const useRequests = sharedList(() => call('tool.requests', {}), 'toolJobs.changed');

export function useInbox() {
  const threads = useWorkspace((workspace) => workspace.threads);
  const [allRuns, allRequests, allRaces] = [useRuns(), useRequests(), useRaces()];
  return useMemo(() => {
    const open = (id: string) => (threads.get(id)?.archived === false ? threads.get(id) : undefined);
    const approvals = Array.from(threads.values()).filter(({ needsApproval }) => needsApproval);
    const requests = allRequests.filter(({ threadId, to }) => (open(threadId)?.location ?? to) !== to);
    const runs = allRuns.filter((run) => isUnseen(run, threads.get(run.threadId ?? '')));
    const races = allRaces.filter(({ keptId, threadIds }) => !keptId && threadIds.filter(open).length > 1);
    const ready = races.filter(({ threadIds }) => !threadIds.some((id) => open(id)?.running));
    const asking = approvals.length + requests.filter(({ state }) => state !== 'approved').length;
    return { approvals, requests, runs, races, asking, count: asking + runs.length + ready.length };
  }, [threads, allRuns, allRequests, allRaces]);
}
