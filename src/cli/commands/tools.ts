import type { Command } from 'commander';
import { call } from '../../main/engine';
import { toErrorData } from '../../shared/errors';
import { table } from '../format';
import { print, printable } from '../output';
import { attend, currentProject } from '../session';

/** Standard output belongs to the protocol, even when the server cannot start. */
async function serve({ thread: prefix }: { thread?: string }, command: Command): Promise<void> {
  try {
    const thread = prefix === undefined ? null : await call('thread.get', { id: prefix });
    const projectId = thread?.projectId ?? (await currentProject(command)).id;
    await (await import('../../main/tools/server')).serveTools(projectId, thread?.id ?? null);
  } catch (error) {
    process.stderr.write(printable(`coppice: ${toErrorData(error).message}\n`));
    process.exitCode = 1;
  }
}

function addInboxCommands(program: Command): void {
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

export function addToolCommands(program: Command): void {
  addInboxCommands(program);
  program
    .command('mcp')
    .description("serve the agents' tools over MCP on standard input and output")
    .option('--thread <id>', 'the thread that the client speaks for')
    .action(serve);

  program
    .command('tool-job <id>', { hidden: true })
    .option('--detach')
    .action(async (id, { detach }) => {
      if (detach) return (await import('../../main/tools/jobs')).launchJob(id);
      const { runJob } = await import('../../main/tools/work');
      await attend((operation) => runJob(id, operation));
    });
}
