import type { ThreadRecord } from '../threads/store';
import { ownCommand } from '../tools/self';
import type { McpServer } from './agent';

/** The MCP servers that a thread's agent gets besides its own. An agent is loaded only in a trusted project. */
export const mcpServersFor = ({ id, sideOf }: ThreadRecord): McpServer[] =>
  sideOf ? [] : [{ name: 'coppice', ...ownCommand('mcp', '--thread', id) }];
