import type { Command } from 'commander';
import { table } from '../format';
import { print } from '../output';

export function addInboxCommands(program: Command): void {
  const inbox = program
    .command('inbox')
    .description('what waits for you: approvals, handoffs that agents ask for, unseen runs');
  inbox
    .command('list', { isDefault: true })
    .description('list it')
    .action(async () => {
      const entries = await (await import('../inbox')).readInbox();
      const rows = entries.map(({ id, kind, threadId, title, detail }) => [id, kind, threadId ?? '', title, detail]);
      print(entries, () => table(['ID', 'KIND', 'THREAD', 'TITLE', ''], rows, 'Nothing is waiting.'));
    });
  for (const [verb, description, done] of [
    ['allow', 'agree to an approval or a handoff', 'Allowed.'],
    ['decline', 'refuse an approval or a handoff', 'Declined.'],
    ['dismiss', 'mark a run as seen', 'Dismissed.'],
  ] as const) {
    inbox
      .command(`${verb} <id>`)
      .description(description)
      .action(async (id) => print(await (await import('../inbox')).answerEntry(id, verb), () => done));
  }
}
