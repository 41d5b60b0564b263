import { CircleDashed, Laptop, Split } from 'lucide-react';
import type { Thread } from '../../shared/model';
import { t } from '../i18n';

export function describeLocation({ location, worktree }: Pick<Thread, 'location'> & Partial<Thread>) {
  if (location === 'local') return { icon: Laptop, label: t('Local'), available: true };
  if (!worktree || worktree.state === 'ready') return { icon: Split, label: t('Worktree'), available: true };
  const label = worktree.state === 'removed' ? t('Worktree removed') : t('Worktree missing');
  return { icon: CircleDashed, label, available: false };
}
