import type { ReactNode } from 'react';
import { Pickers } from '../composer/Pickers';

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
