import { deleteTree } from '../system/delete';
import { makePrivateFolder } from '../system/files';
import { newId } from './ids';
import { statePath } from './paths';

/** Lends a temporary folder in Coppice's own. */
export async function withScratch<T>(action: (folder: string) => Promise<T>): Promise<T> {
  const folder = statePath('scratch', newId());
  makePrivateFolder(folder);
  try {
    return await action(folder);
  } finally {
    await deleteTree(folder);
  }
}
