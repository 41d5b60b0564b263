import type { Command } from 'commander';
import type { Environment } from '../../shared/commands/environment';
import { fromErrorData } from '../../shared/errors';
import { paint, print, printable } from '../output';
import { currentProject, run, threadId } from '../session';

function describe({ name, file, isDefault, setup, cleanup, actions, unapproved }: Environment): string {
  const scripts = [{ name: 'Setup', command: setup }, { name: 'Cleanup', command: cleanup }, ...actions];
  const lines = scripts.flatMap(({ name, command }) => {
    if (command === null) return [];
    const mark = unapproved.includes(command) ? paint('yellow', ' (not approved)') : '';
    return [`  ${printable(name)}${mark}`, printable(command).replace(/^/gm, '    ')];
  });
  const title = `${paint('bold', printable(name))}${isDefault ? ' (default)' : ''}  ${paint('dim', printable(file))}`;
  return [title, ...lines].join('\n');
}

export function addEnvironmentCommands(program: Command): void {
  program
    .command('trust')
    .description('trust the project for agents, and print and approve its scripts as they now read')
    .action(async (_options, command: Command) => {
      const project = await currentProject(command);
      const environments = await run('environment.trust', { projectId: project.id });
      const summary = `Trusted ${printable(project.name)}${environments.length > 0 ? ' and approved these scripts' : ''}.`;
      print({ path: project.path, environments }, () => [...environments.map(describe), summary].join('\n\n'));
    });

  program
    .command('env')
    .description("the project's environments")
    .command('list')
    .description('list the environments as they apply on this platform; runs nothing')
    .action(async (_options, command: Command) => {
      const project = await currentProject(command);
      const { environments, problems } = await run('environment.list', { projectId: project.id });
      if (problems[0]) throw fromErrorData(problems[0]);
      print(environments, (all) => all.map(describe).join('\n\n') || 'There is no file in .codex/environments.');
    });

  program
    .command('setup')
    .description("run a thread's setup script again")
    .argument('<id>', 'thread')
    .option('--skip', 'let turns start without it')
    .action(async (prefix: string, { skip }: { skip?: boolean }) => {
      const id = await threadId(prefix);
      await run(skip ? 'environment.skipSetup' : 'environment.retrySetup', { threadId: id });
      print(await run('thread.get', { id }), () => (skip ? 'Continuing without setup.' : 'Setup finished.'));
    });
}
