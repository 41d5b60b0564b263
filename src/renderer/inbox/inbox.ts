// What waits for the user.
import { useMemo } from 'react';
import { isUnseen } from '../../shared/inbox';
import { call } from '../engine/client';
import { sharedQuery } from '../engine/shared-query';
import { useWorkspace } from '../state/workspace';

export const useRuns = sharedQuery(() => call('automation.runs', {}), 'automationRuns.changed', []);
export const useRaces = sharedQuery(() => call('race.list', {}), 'races.changed', []);
const useRequests = sharedQuery(() => call('tool.requests', {}), 'toolJobs.changed', []);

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
