import type { Command } from 'commander';
import type { Project } from '../../shared/model';
import { table } from '../format';
import { print } from '../output';
import { run } from '../session';

const projectTable = (projects: Project[]) =>
  table(
    ['ID', 'NAME', 'PATH', ''],
    projects.map(({ id, name, path, missing }) => [id, name, path, missing ? 'missing' : '']),
    'No projects yet. A folder becomes one the first time that you use it.',
  );

export function addProjectCommands(program: Command): void {
  const project = program.command('project').description('the folders that Coppice knows');
  project
    .command('list', { isDefault: true })
    .description('list them')
    .action(async () => print(await run('project.list', {}), projectTable));
  project
    .command('locate <id> <dir>')
    .description('point one at the folder that you moved it to')
    .action(async (id, path) => print(await run('project.relocate', { id, path }), (moved) => projectTable([moved])));
  project
    .command('remove <id>')
    .description('take one off the list; no file is touched')
    .action(async (id) => print(await run('project.remove', { id }), () => 'Removed from the list.'));
}
