import { Select as Base } from '@base-ui/react/select';
import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { Button } from './Button';

interface Option<Value extends string> {
  value: Value;
  label: string;
  description?: string;
  icon?: LucideIcon;
  disabled?: boolean;
}

export interface ChoiceProps<Value extends string> {
  /** The accessible name. */
  label: string;
  value: Value;
  options: Option<Value>[];
  onChange(value: Value): void;
}

interface SelectProps<Value extends string> extends ChoiceProps<Value> {
  variant?: 'secondary' | 'ghost';
  size?: 'sm' | 'md';
  icon?: LucideIcon;
  disabled?: boolean;
  className?: string;
}

export function Select<Value extends string>({ label, value, options, onChange, ...look }: SelectProps<Value>) {
  const chosen = options.find((option) => option.value === value);
  return (
    <Base.Root value={value} disabled={look.disabled} onValueChange={(next) => next !== null && onChange(next)}>
      <Base.Trigger
        aria-label={label}
        title={chosen?.label}
        render={
          <Button chevron icon={chosen?.icon} {...look} className={clsx('max-w-56 font-normal', look.className)} />
        }
      >
        <span className="flex-1 truncate text-left">{chosen?.label ?? (value || label)}</span>
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align="start" sideOffset={4} alignItemWithTrigger={false} className="z-50">
          <Base.Popup
            aria-label={label}
            className="popup max-h-[min(24rem,var(--available-height))] max-w-sm min-w-[max(10rem,var(--anchor-width))] overflow-y-auto p-1"
          >
            {options.map(({ value, label, description, icon: Icon, disabled }) => (
              <Base.Item key={value} value={value} label={label} disabled={disabled} className="popup-row">
                {Icon && <Icon className="size-3.5 text-muted" />}
                <span className="min-w-0 flex-1">
                  <Base.ItemText className="truncate">{label}</Base.ItemText>
                  {description && <span className="line-clamp-2 text-xs wrap-anywhere text-faint">{description}</span>}
                </span>
                <Base.ItemIndicator keepMounted className="not-data-selected:invisible">
                  <Check className="size-3.5 text-accent" />
                </Base.ItemIndicator>
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
