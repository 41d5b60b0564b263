// The pages at the foot of the sidebar. An entry here, and its name in PageName, also puts one in the menus.
import { FolderGit2, type LucideIcon, Settings } from 'lucide-react';
import type { ComponentType } from 'react';
import { t } from '../i18n';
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
}

export const pages: Record<PageName, Page> = {
  worktrees: {
    title: () => t('Worktrees'),
    icon: FolderGit2,
    component: deferred(() => import('../worktrees/WorktreesPage'), 'WorktreesPage'),
    badge: WorktreeUsage,
  },
  settings: {
    title: () => t('Settings'),
    icon: Settings,
    keys: 'Mod+,',
    component: deferred(() => import('../settings/SettingsPage'), 'SettingsPage'),
  },
};

export const pageList = Object.entries(pages) as [PageName, Page][];
