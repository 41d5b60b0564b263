import type { AgentDetails, AgentOption, AgentSummary } from '../shared/commands/agent';
import { printable } from './output';

export function describeAgents(agents: AgentSummary[]): string {
  const width = Math.max(...agents.map(({ name }) => name.length));
  const state = ({ found, path, install }: AgentSummary) =>
    found ? (path ?? 'built in') : `not found${install ? ` (${install})` : ''}`;
  return printable(agents.map((agent) => `${agent.name.padEnd(width)}  ${state(agent)}`).join('\n'));
}

const names = (options: AgentOption[] = []) =>
  options.map(({ id, isDefault }) => (isDefault ? `${id} (default)` : id)).join(', ') || 'none';

export const describeAgent = ({ signedIn, models, permissions }: AgentDetails) =>
  printable(
    [
      `Signed in    ${signedIn ? 'yes' : 'no'}`,
      `Models       ${names(models)}`,
      `Efforts      ${names(models.find((model) => model.isDefault)?.efforts)}`,
      `Permissions  ${names(permissions)}`,
    ].join('\n'),
  );
