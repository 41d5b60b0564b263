import type { Command } from 'commander';
import type { Thread } from '../../shared/model';

/** Runs a turn and waits. People see it stream, and are asked for approvals on a terminal. */
export async function runTurn(threadId: string, prompt: string): Promise<Thread> {
  const { attendTurn } = await import('../attend');
  return attendTurn(threadId, prompt);
}

export function addConversationCommands(_program: Command): void {}
