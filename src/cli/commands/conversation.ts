import type { Command } from 'commander';

export function addConversationCommands(_program: Command): void {}
