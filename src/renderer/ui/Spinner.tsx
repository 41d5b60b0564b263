import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';

/** With a label it is announced; without one it is decoration beside its own text. */
export function Spinner({ label, className }: { label?: string; className?: string }) {
  const naming = label ? { role: 'img', 'aria-label': label } : {};
  // The span turns, not the SVG, so that the compositor runs the animation alone.
  return (
    <span {...naming} className={clsx('inline-flex size-3.5 shrink-0 animate-spin', className)}>
      <LoaderCircle className="size-full" />
    </span>
  );
}
