import type { Command } from 'commander';

export function addEnvironmentCommands(_program: Command): void {}
