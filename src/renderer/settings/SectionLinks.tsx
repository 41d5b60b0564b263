import { useCallback, useEffect, useState } from 'react';
import { t } from '../i18n';
import { Button } from '../ui';

export const sectionId = (name: string) => `settings-${name}`;

interface Props {
  sections: Record<string, { title(): string }>;
  initial: string | undefined;
}

/** Scrolls to a section of the page, and marks the one that is at the top. */
export function SectionLinks({ sections, initial = 'general' }: Props) {
  const [current, setCurrent] = useState(initial);
  const goTo = useCallback((name: string) => {
    document.getElementById(sectionId(name))?.scrollIntoView();
    // After the scroll event, since the last sections cannot reach the top.
    requestAnimationFrame(() => setCurrent(name));
  }, []);
  useEffect(() => goTo(initial), [goTo, initial]);
  useEffect(() => {
    function follow(): void {
      const boxOf = (name: string) => document.getElementById(sectionId(name))?.getBoundingClientRect();
      const top = Object.keys(sections).find((name) => (boxOf(name)?.bottom ?? 0) > 100);
      if (top) setCurrent(top);
    }
    addEventListener('scroll', follow, { capture: true });
    return () => removeEventListener('scroll', follow, { capture: true });
  }, [sections]);

  return (
    <nav aria-label={t('Sections')} className="flex min-w-0 flex-1 justify-center gap-0.5 min-[1100px]:pr-14">
      {Object.entries(sections).map(([name, { title }]) => (
        <Button
          key={name}
          size="sm"
          variant="ghost"
          aria-current={name === current}
          className="min-w-0 shrink! aria-[current=true]:bg-selected aria-[current=true]:text-fg"
          onClick={() => goTo(name)}
        >
          <span className="truncate">{title()}</span>
        </Button>
      ))}
    </nav>
  );
}
