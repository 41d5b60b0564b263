import type { Place } from '../threads/place';
import type { ThreadRecord } from '../threads/store';
import type { McpServer } from './agent';

/** The MCP servers that a thread's agent gets besides its own. Every adapter passes them on, at each load. */
export const mcpServersFor = (_thread: ThreadRecord, _place: Place): McpServer[] => [];
