import { Plus } from 'lucide-react';
import type { Environment } from '../../shared/commands/environment';
import { call, desktop } from '../engine/client';
import { t, tn } from '../i18n';
import { useRemembered } from '../state/remembered';
import { useWorkspace } from '../state/workspace';
import { attempt, Badge, Button, Select, SettingsRow, SettingsSection, showDialog } from '../ui';
import { deferred } from '../ui/deferred';
import { fileNameOf, useEnvironments } from './queries';
import { askToApprove } from './script-approval';

const EnvironmentDialog = deferred(() => import('./EnvironmentDialog'), 'EnvironmentDialog');

async function edit(projectId: string, name: string, file?: string) {
  const existing = file ? { file, ...(await call('environment.read', { projectId, file })) } : undefined;
  showDialog((close) => <EnvironmentDialog projectId={projectId} name={name} existing={existing} onClose={close} />);
}

const summaryOf = ({ file, setup, cleanup, actions }: Environment) =>
  [
    fileNameOf(file),
    setup && t('Setup'),
    cleanup && t('Cleanup'),
    tn('{{count}} action', '{{count}} actions', actions.length),
  ]
    .filter(Boolean)
    .join(' · ');

export function EnvironmentSettings() {
  const projects = useWorkspace(({ projects }) => projects);
  const [chosenId, choose] = useRemembered('environments:project', '');
  const project = projects.find(({ id }) => id === chosenId) ?? projects[0];
  const list = useEnvironments(project?.id);
  if (!project) return null;

  const isEmpty = list && list.environments.length + list.problems.length === 0;
  const actions = (
    <div className="flex shrink-0 gap-2">
      <Select
        label={t('Project')}
        value={project.id}
        options={projects.map(({ id, name }) => ({ value: id, label: name }))}
        onChange={choose}
      />
      <Button icon={Plus} onClick={() => edit(project.id, isEmpty ? project.name : '')}>
        {t('New environment')}
      </Button>
    </div>
  );
  return (
    <SettingsSection
      title={t('Environments')}
      description={t('How a new worktree gets ready to run.')}
      actions={actions}
    >
      {isEmpty && (
        <SettingsRow
          title={t('No environments yet')}
          description={t('Add one to install dependencies in each new worktree, and to put Run buttons in the header.')}
        />
      )}
      {list?.environments.map((environment) => (
        <SettingsRow key={environment.file} title={environment.name} description={summaryOf(environment)}>
          {environment.isDefault && <Badge>{t('Default')}</Badge>}
          {environment.unapproved.length > 0 && (
            <Button onClick={() => attempt(() => askToApprove(project.id, environment))}>{t('Review scripts')}</Button>
          )}
          <Button onClick={() => attempt(() => edit(project.id, environment.name, environment.file))}>
            {t('Edit')}
          </Button>
        </SettingsRow>
      ))}
      {list?.problems.map(({ path = '', message }) => (
        <SettingsRow
          key={path}
          title={fileNameOf(path)}
          description={<span className="text-danger select-text">{message}</span>}
        >
          <Button onClick={() => attempt(() => desktop('reveal', { path }))}>{t('Show file')}</Button>
        </SettingsRow>
      ))}
    </SettingsSection>
  );
}
