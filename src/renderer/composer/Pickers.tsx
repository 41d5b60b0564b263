import { Bot, Gauge, Shield, SquareTerminal } from 'lucide-react';
import type { AgentOption } from '../../shared/commands/agent';
import type { AgentChoice } from '../../shared/model';
import { useAgent, useAgents } from '../agents/agents';
import { fromEngine, t } from '../i18n';
import { Select } from '../ui';

const look = { variant: 'ghost', size: 'sm', className: 'min-w-0 shrink!' } as const;
const effective = <Option extends AgentOption>(options: Option[], chosen?: string) =>
  options.find(({ id, isDefault }) => (chosen ? id === chosen : isDefault));

export function Pickers({
  choice,
  onChange,
}: {
  choice: AgentChoice | undefined;
  onChange(choice: AgentChoice): void;
}) {
  const agents = useAgents() ?? [];
  const { models = [], permissions = [] } = useAgent(choice?.name).details ?? {};

  function picker(field: 'model' | 'effort' | 'permissions', label: string, options: AgentOption[], icon?: typeof Bot) {
    if (!choice || !options.length) return null;
    return (
      <Select
        {...look}
        label={label}
        icon={icon}
        value={choice[field] ?? effective(options)?.id ?? ''}
        options={options.map(({ id, label, description }) => ({
          value: id,
          label: fromEngine(label),
          description: description && fromEngine(description),
        }))}
        onChange={(value) => onChange({ ...choice, ...(field === 'model' && { effort: undefined }), [field]: value })}
      />
    );
  }

  return (
    <>
      <Select
        {...look}
        label={t('Agent')}
        value={choice?.name ?? ''}
        options={agents.map(({ name, title, found }) => ({
          value: name,
          label: title,
          icon: name === 'shell' ? SquareTerminal : Bot,
          description: found ? undefined : t('Not found'),
        }))}
        onChange={(name) => name !== choice?.name && onChange({ name })}
      />
      {picker('model', t('Model'), models)}
      {picker('effort', t('Effort'), effective(models, choice?.model)?.efforts ?? [], Gauge)}
      {picker('permissions', t('Permissions'), permissions, Shield)}
    </>
  );
}
