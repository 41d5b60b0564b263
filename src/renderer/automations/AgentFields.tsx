import type { ReactNode } from 'react';
import type { AgentChoice } from '../../shared/model';
import { useAgents } from '../agents/agents';
import { Pickers } from '../composer/Pickers';
import { useSettings } from '../state/workspace';

/** The default agent, or the first that is installed. Never Shell. */
export function useUsualAgent(): AgentChoice | undefined {
  const preferred = useSettings()?.['agents.default'];
  const usual = useAgents()?.find(({ name, found }) => (preferred ? name === preferred : found && name !== 'shell'));
  return usual && { name: usual.name };
}

export const Group = ({ label, children }: { label: string; children: ReactNode }) => (
  <fieldset className="flex min-w-0 flex-col gap-1.5">
    <legend className="mb-1.5 text-xs font-medium text-muted">{label}</legend>
    {children}
  </fieldset>
);

export const AgentFields = (props: Parameters<typeof Pickers>[0]) => (
  <div className="flex h-8 min-w-0 flex-1 shrink-0 basis-8 items-center gap-0.5 rounded-md border border-line-strong px-1 shadow-control">
    <Pickers {...props} />
  </div>
);
