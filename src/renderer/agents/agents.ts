import { useEffect } from 'react';
import { create } from 'zustand';
import type { AgentDetails, AgentSummary } from '../../shared/commands/agent';
import { type ErrorData, toErrorData } from '../../shared/errors';
import { call, subscribe } from '../engine/client';
import { showError } from '../ui';

/** Empty while the agent is being asked. */
export interface Description {
  details?: AgentDetails;
  error?: ErrorData;
}

const useStore = create<{ list?: AgentSummary[]; described: Record<string, Description> }>(() => ({ described: {} }));

const store = (name: string, description: Description) =>
  useStore.setState(({ described }) => ({ described: { ...described, [name]: description } }));

const readList = () => call('agent.list', {}).then((list) => useStore.setState({ list }), showError);

export async function describeAgent(name: string, refresh = false): Promise<void> {
  store(name, {});
  await call('agent.describe', { name, refresh }).then(
    (details) => store(name, { details }),
    (error) => store(name, { error: toErrorData(error) }),
  );
}

/** Looks for the agents again, and asks again those that were asked before. */
export async function recheckAgents(): Promise<void> {
  await readList();
  const { list = [], described } = useStore.getState();
  await Promise.all(list.map(({ name, found }) => found && name in described && describeAgent(name, true)));
}

let following = false;

export function useAgents(): AgentSummary[] | undefined {
  useEffect(() => {
    if (following) return;
    following = true;
    subscribe((event) => event.type === 'settings.changed' && readList());
    // The user may have installed one in a terminal meanwhile.
    window.addEventListener('focus', readList);
    void readList();
  }, []);
  return useStore(({ list }) => list);
}

export function useAgent(name: string | undefined): Description & { summary?: AgentSummary; missing: boolean } {
  const list = useAgents();
  const summary = list?.find((agent) => agent.name === name);
  const found = summary?.found;
  useEffect(() => {
    if (name && found && !useStore.getState().described[name]) void describeAgent(name);
  }, [name, found]);
  const description = useStore(({ described }) => (name && found ? described[name] : undefined));
  return { summary, missing: Boolean(list && name && !found), ...description };
}
