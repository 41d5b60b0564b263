import clsx from 'clsx';
import { ChevronDown, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Spinner } from './Spinner';
import { Tooltip } from './Tooltip';

const variants = {
  primary: 'bg-accent text-on-accent shadow-control outline-offset-2 enabled:hover:brightness-110',
  secondary: 'border border-line-strong bg-raised shadow-control enabled:hover:bg-sunken data-popup-open:bg-sunken',
  ghost:
    'text-muted enabled:hover:bg-hover enabled:hover:text-fg aria-expanded:bg-hover aria-pressed:bg-selected aria-pressed:text-fg',
  danger: 'bg-danger text-canvas shadow-control outline-offset-2 enabled:hover:brightness-110',
};

const base = 'inline-flex shrink-0 items-center justify-center rounded-md transition-colors disabled:opacity-45';

interface Look extends ComponentProps<'button'> {
  variant?: keyof typeof variants;
  size?: 'sm' | 'md';
  /** Shows a spinner in place of the icon, and takes no clicks. */
  busy?: boolean;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  chevron,
  busy,
  disabled,
  className,
  children,
  ...props
}: Look & { icon?: LucideIcon; chevron?: boolean }) {
  const sizing = size === 'sm' ? 'h-6 px-2 text-xs' : 'h-7 px-2.5 text-sm';
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(base, 'gap-1.5 font-medium whitespace-nowrap', sizing, variants[variant], className)}
      {...props}
    >
      {busy ? <Spinner /> : Icon && <Icon className="size-3.5" />}
      {children}
      {chevron && <ChevronDown className="-mr-0.5 size-3 opacity-70" />}
    </button>
  );
}

/** The label is its accessible name and its tooltip. */
export function IconButton({
  variant = 'ghost',
  size = 'md',
  icon: Icon,
  label,
  keys,
  busy,
  disabled,
  className,
  ...props
}: Look & { icon: LucideIcon; label: string; keys?: string }) {
  return (
    <Tooltip label={label} keys={keys}>
      <button
        type="button"
        aria-label={label}
        disabled={disabled || busy}
        className={clsx(base, size === 'sm' ? 'size-6' : 'size-7', variants[variant], className)}
        {...props}
      >
        {busy ? <Spinner /> : <Icon className={size === 'sm' ? 'size-3.5' : 'size-4'} />}
      </button>
    </Tooltip>
  );
}
