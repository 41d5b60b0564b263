import { Monitor, Moon, Sun } from 'lucide-react';
import { useEffect } from 'react';
import type { Settings } from '../../shared/settings';
import { AgentSettings } from '../agents/AgentSettings';
import { PageFrame } from '../app/PageFrame';
import { EditorSettings } from '../editors/EditorSettings';
import { boot } from '../engine/client';
import { EnvironmentSettings } from '../environments/EnvironmentSettings';
import { HostSettings } from '../hosts/HostSettings';
import { t } from '../i18n';
import { useSettings } from '../state/workspace';
import { Segmented, SettingsRow, SettingsSection, Switch } from '../ui';
import { ArchivedThreads } from './ArchivedThreads';
import { HealthCheck } from './Findings';
import { saveSetting } from './SettingInput';
import { WorktreeSettings } from './WorktreeSettings';

const General = ({ settings }: { settings: Settings }) => (
  <SettingsSection title={t('General')}>
    <SettingsRow title={t('Theme')}>
      <Segmented
        label={t('Theme')}
        value={settings.theme}
        onChange={(theme) => saveSetting('theme', theme)}
        options={[
          { value: 'system', label: t('System'), icon: Monitor },
          { value: 'light', label: t('Light'), icon: Sun },
          { value: 'dark', label: t('Dark'), icon: Moon },
        ]}
      />
    </SettingsRow>
    <SettingsRow
      title={t('Notifications')}
      description={t('When a turn ends or needs approval while you are in another window.')}
    >
      <Switch
        label={t('Notifications')}
        checked={settings.notifications}
        onChange={(on) => saveSetting('notifications', on)}
      />
    </SettingsRow>
  </SettingsSection>
);

const sections = {
  general: General,
  worktrees: WorktreeSettings,
  agents: AgentSettings,
  environments: EnvironmentSettings,
  editor: EditorSettings,
  hosts: HostSettings,
  archived: ArchivedThreads,
  health: HealthCheck,
};

export function SettingsPage({ section }: { section?: string }) {
  const settings = useSettings();
  useEffect(() => {
    document.getElementById(`settings-${section}`)?.scrollIntoView();
  }, [section]);
  return (
    <PageFrame title={t('Settings')}>
      {settings &&
        Object.entries(sections).map(([name, Section]) => (
          <div key={name} id={`settings-${name}`} className="flex scroll-mt-6 flex-col gap-8 empty:hidden">
            <Section settings={settings} />
          </div>
        ))}
      <p className="text-center text-xs text-faint">Coppice {boot.version}</p>
    </PageFrame>
  );
}
