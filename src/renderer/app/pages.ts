// The pages that the sidebar leads to. An entry here, and its name in PageName, also puts one in the menus.
import { CalendarClock, FolderGit2, Inbox, type LucideIcon, Settings, Trophy } from 'lucide-react';
import type { ComponentType } from 'react';
import { t } from '../i18n';
import { InboxCount } from '../inbox/InboxCount';
import type { PageName } from '../state/navigation';
import { deferred } from '../ui/deferred';
import { WorktreeUsage } from '../worktrees/WorktreeUsage';

interface Page {
  title(): string;
  icon: LucideIcon;
  keys?: string;
  component: ComponentType<{ section?: string }>;
  /** Shown at the end of its row in the sidebar. */
  badge?: ComponentType;
  /** Where its row is, if not at the foot. */
  row?: 'top' | 'none';
}

export const pages: Record<PageName, Page> = {
  inbox: {
    title: () => t('Inbox'),
    icon: Inbox,
    component: deferred(() => import('../inbox/InboxPage'), 'InboxPage'),
    badge: InboxCount,
    row: 'top',
  },
  compare: {
    title: () => t('Compare results'),
    icon: Trophy,
    component: deferred(() => import('../races/ComparePage'), 'ComparePage'),
    row: 'none',
  },
  worktrees: {
    title: () => t('Worktrees'),
    icon: FolderGit2,
    component: deferred(() => import('../worktrees/WorktreesPage'), 'WorktreesPage'),
    badge: WorktreeUsage,
  },
  automations: {
    title: () => t('Automations'),
    icon: CalendarClock,
    component: deferred(() => import('../automations/AutomationsPage'), 'AutomationsPage'),
  },
  settings: {
    title: () => t('Settings'),
    icon: Settings,
    keys: 'Mod+,',
    component: deferred(() => import('../settings/SettingsPage'), 'SettingsPage'),
  },
};

export const pageList = Object.entries(pages) as [PageName, Page][];
