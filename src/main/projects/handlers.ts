import fs from 'node:fs';
import { CoppiceError } from '../../shared/errors';
import type { Project } from '../../shared/model';
import { findCheckout } from '../git/checkout';
import { readPosition } from '../git/refs';
import type { Handlers } from '../operation';
import { addProject } from './add';
import { listProjects, type ProjectRecord, updateProject } from './store';

async function localOnlyReason({ root }: ProjectRecord): Promise<string | null> {
  const checkout = root && findCheckout(root);
  if (!checkout) return 'This folder is not a Git repository, so its threads run in Local.';
  const position = await readPosition(checkout).catch(() => null);
  return position ? null : 'This repository has no commits yet, so its threads run in Local.';
}

export async function viewProject(project: ProjectRecord): Promise<Project> {
  const { id, name, path, root, parentId, trusted } = project;
  return {
    id,
    name,
    path,
    root,
    parentId,
    trusted,
    missing: !fs.existsSync(path),
    localOnlyReason: await localOnlyReason(project),
  };
}

export const handlers: Handlers<'project'> = {
  list: () =>
    Promise.all(
      listProjects()
        .filter(({ hidden }) => !hidden)
        .map(viewProject),
    ),
  add: async ({ path }) => viewProject(await addProject(path)),
  async rename({ id, name }) {
    if (!name.trim()) throw new CoppiceError('usage', 'A project needs a name.');
    return viewProject(await updateProject(id, { name: name.trim() }));
  },
  relocate: async ({ id, path }) => viewProject(await (await import('./relocate')).relocateProject(id, path)),
  async remove({ id }) {
    await updateProject(id, { hidden: true });
  },
};
