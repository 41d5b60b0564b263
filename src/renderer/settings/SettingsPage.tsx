import { AgentSettings } from '../agents/AgentSettings';
import { PageFrame } from '../app/PageFrame';
import { EditorSettings } from '../editors/EditorSettings';
import { boot } from '../engine/client';
import { EnvironmentSettings } from '../environments/EnvironmentSettings';
import { HostSettings } from '../hosts/HostSettings';
import { t } from '../i18n';
import { useSettings } from '../state/workspace';
import { ArchivedThreads } from './ArchivedThreads';
import { HealthCheck } from './Findings';
import { GeneralSettings } from './GeneralSettings';
import { SectionLinks, sectionId } from './SectionLinks';
import { WorktreeSettings } from './WorktreeSettings';

const sections = {
  general: { title: () => t('General'), Section: GeneralSettings },
  worktrees: { title: () => t('Worktrees'), Section: WorktreeSettings },
  agents: { title: () => t('Agents'), Section: AgentSettings },
  environments: { title: () => t('Environments'), Section: EnvironmentSettings },
  editor: { title: () => t('Editor'), Section: EditorSettings },
  hosts: { title: () => t('Hosts'), Section: HostSettings },
  archived: { title: () => t('Archived'), Section: ArchivedThreads },
  health: { title: () => t('Health'), Section: HealthCheck },
};

export function SettingsPage({ section }: { section?: string }) {
  const settings = useSettings();

  return (
    <PageFrame title={t('Settings')} toolbar={<SectionLinks sections={sections} initial={section} />}>
      {settings &&
        Object.entries(sections).map(([name, { Section }]) => (
          <div key={name} id={sectionId(name)} className="scroll-mt-7 empty:hidden">
            <Section settings={settings} />
          </div>
        ))}
      <p className="text-center text-xs text-faint">Coppice {boot.version}</p>
    </PageFrame>
  );
}
