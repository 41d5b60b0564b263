import type { Command } from 'commander';

export function addOpenCommand(_program: Command): void {}
