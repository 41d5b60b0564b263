// A search box above a list that the arrow keys move through. The caller does the searching.
import { Command } from 'cmdk';
import { type LucideIcon, Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useDeferredValue } from 'react';
import { Spinner } from './Spinner';

interface PaletteProps extends Pick<ComponentProps<typeof Command>, 'value' | 'onValueChange'> {
  label: string;
  query: string;
  onQuery(query: string): void;
  /** What to say when there are no items. */
  empty: ReactNode;
  busy?: boolean;
  children: ReactNode;
}

export const Palette = ({ label, query, onQuery, empty, busy, children, ...selection }: PaletteProps) => (
  <Command {...selection} label={label} shouldFilter={false} vimBindings={false} loop className="flex min-h-0 flex-col">
    <div className="flex h-10 shrink-0 items-center gap-2 border-b px-3">
      <Search className="size-3.5 text-faint" />
      <Command.Input
        autoFocus
        value={query}
        onValueChange={onQuery}
        placeholder={label}
        className="h-full min-w-0 flex-1 outline-none"
      />
      {busy && <Spinner className="text-faint" />}
    </div>
    <Command.Empty className="px-3 pt-7 pb-5 text-center text-faint">{empty}</Command.Empty>
    <Command.List label={label} className="max-h-88 min-h-0 scroll-py-1 overflow-y-auto p-1">
      {children}
    </Command.List>
  </Command>
);

export function PaletteGroup({ label, children }: { label: string; children: ReactNode[] }) {
  // The first frame has only the rows that can be in view.
  const most = useDeferredValue(Number.POSITIVE_INFINITY, 11);
  if (children.length === 0) return null;
  return (
    <Command.Group heading={<p className="px-2 pt-2 pb-1 text-2xs font-medium text-faint">{label}</p>}>
      {children.slice(0, most)}
    </Command.Group>
  );
}

interface ItemProps {
  id: string;
  title: ReactNode;
  description?: ReactNode;
  icon?: LucideIcon;
  onSelect(): void;
  /** Shown at the end of the row. */
  children?: ReactNode;
}

export const PaletteItem = ({ id, title, description, icon: Icon, onSelect, children }: ItemProps) => (
  <Command.Item value={id} onSelect={onSelect} className="popup-row min-h-8">
    {Icon ? <Icon className="size-3.5 text-muted" /> : <span className="size-3.5 shrink-0" />}
    <span className="min-w-0 flex-1 *:block *:truncate">
      <span title={typeof title === 'string' ? title : undefined}>{title}</span>
      {description && <span className="text-xs text-muted">{description}</span>}
    </span>
    <span className="flex max-w-3/5 items-center gap-2 text-xs whitespace-nowrap text-faint">{children}</span>
  </Command.Item>
);
