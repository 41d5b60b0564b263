import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { AgentSummary } from '../../shared/commands/agent';
import type { Settings } from '../../shared/settings';
import { call } from '../engine/client';
import { t } from '../i18n';
import { useSettings, useWorkspace } from '../state/workspace';
import {
  attempt,
  Badge,
  Button,
  Field,
  IconButton,
  Input,
  Select,
  SettingsRow,
  SettingsSection,
  Spinner,
  showDialog,
  Textarea,
  Tooltip,
} from '../ui';
import { NameDialog } from '../ui/NameDialog';
import { AgentRow } from './AgentList';
import { recheckAgents, useAgent, useAgents } from './agents';
import { openImport } from './ImportDialog';
import { SignInButton } from './SignInDialog';

type Custom = Settings['agents.custom'];

const saveCustom = (value: Custom) => call('settings.set', { key: 'agents.custom', value });

function AddAgentDialog({ custom, onClose }: { custom: Custom; onClose(): void }) {
  const [command, setCommand] = useState('');
  const [args, setArgs] = useState('');
  const add = (name: string) =>
    saveCustom([
      ...custom.filter((agent) => agent.name !== name),
      { name, command: command.trim() || name, args: args.split('\n').flatMap((line) => line.trim() || []) },
    ]);
  return (
    <NameDialog
      title={t('Add an agent')}
      description={t('Any program that speaks the Agent Client Protocol.')}
      label={t('Name')}
      action={t('Add')}
      onSubmit={add}
      onClose={onClose}
    >
      <Field label={t('Program')} hint={t('A name on the PATH, or a full path.')}>
        <Input value={command} onChange={(event) => setCommand(event.target.value)} />
      </Field>
      <Field label={t('Arguments')} hint={t('One on each line.')}>
        <Textarea rows={2} spellCheck={false} value={args} onChange={(event) => setArgs(event.target.value)} />
      </Field>
    </NameDialog>
  );
}

function Status({ agent }: { agent: AgentSummary }) {
  const { details, error } = useAgent(agent.name);
  if (error) {
    return (
      <Tooltip label={error.message}>
        <span>
          <Badge tone="danger">{t('Does not start')}</Badge>
        </span>
      </Tooltip>
    );
  }
  if (!details) return <Spinner label={t('Checking')} className="text-faint" />;
  if (!details.signedIn)
    return agent.canSignIn ? <SignInButton agent={agent} /> : <Badge tone="warning">{t('Not signed in')}</Badge>;
  return (
    <>
      <span className="text-xs text-faint">{[details.account, details.version].filter(Boolean).join(' · ')}</span>
      <Badge tone="accent">{t('Ready')}</Badge>
    </>
  );
}

export function AgentSettings() {
  const agents = useAgents() ?? [];
  const settings = useSettings();
  const [firstProject] = useWorkspace(({ projects }) => projects);
  const custom = settings?.['agents.custom'] ?? [];
  const remove = (name: string) => attempt(() => saveCustom(custom.filter((agent) => agent.name !== name)));
  return (
    <SettingsSection
      title={t('Agents')}
      description={t('Coppice runs the agents that you have installed, with their own accounts and settings.')}
      actions={
        <div className="flex gap-1.5">
          <Button size="sm" variant="ghost" onClick={recheckAgents}>
            {t('Check again')}
          </Button>
          <Button
            size="sm"
            icon={Plus}
            onClick={() => showDialog((close) => <AddAgentDialog custom={custom} onClose={close} />)}
          >
            {t('Add agent')}
          </Button>
        </div>
      }
    >
      <SettingsRow title={t('Default agent')} description={t('For new threads, here and on the command line.')}>
        <Select
          label={t('Default agent')}
          value={settings?.['agents.default'] ?? ''}
          options={[
            { value: '', label: t('The first one found') },
            ...agents.map(({ name, title }) => ({ value: name, label: title })),
          ]}
          onChange={(value) => attempt(() => call('settings.set', { key: 'agents.default', value }))}
        />
      </SettingsRow>
      {agents.map((agent) => (
        <AgentRow key={agent.name} agent={agent} status={<Status agent={agent} />}>
          {custom.some(({ name }) => name === agent.name) && (
            <IconButton
              size="sm"
              icon={Trash2}
              label={t('Remove {{agent}}', { agent: agent.title })}
              onClick={() => remove(agent.name)}
            />
          )}
        </AgentRow>
      ))}
      <SettingsRow
        title={t('Earlier Codex threads')}
        description={t('Continue them here, with the worktrees that they own.')}
      >
        <Button disabled={!firstProject} onClick={() => firstProject && openImport(firstProject.id)}>
          {t('Import…')}
        </Button>
      </SettingsRow>
    </SettingsSection>
  );
}
