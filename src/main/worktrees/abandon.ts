// Undoes the making of a worktree. It deletes what a checkout gives again, and keeps whatever was saved there meanwhile.
import fs from 'node:fs';
import path from 'node:path';
import { describe, passesLink, sameContent } from '../capture/contents';
import { pin } from '../capture/pins';
import { walk } from '../capture/walk';
import { cleanWork } from '../capture/work';
import { attributesFile } from '../git/attributes';
import { type Checkout, findCheckout, pointAt } from '../git/checkout';
import { type IndexFile, readIndex } from '../git/index-file';
import { baseOf, fileAt, type Name, parentOf } from '../git/names';
import { type Entries, modifiedAmong } from '../git/partial-index';
import { readPosition } from '../git/refs';
import { diffCommits, diffIndex, type EntryChange, toIndexChanges } from '../git/trees';
import { recoverFolder } from '../journal/recovered';
import { deleteTree } from '../system/delete';
import { listFolder, lstat } from '../system/files';
import { rename } from '../system/rename';
import { inSlices } from '../system/slices';

export interface Unfinished {
  /** Each place that the worktree and its Git folder may have reached. */
  folders: string[];
  gitDirs: string[];
  /** The commits that Coppice may have checked out there. */
  heads: string[];
  /** The Git folder was there before, and stays with its commits and its index. */
  keepsGitDir?: boolean;
}

/** Pins what was committed or staged there, and gives the names that it concerns. */
async function keepGitWork(checkout: Checkout, index: IndexFile, heads: string[], id: string): Promise<Set<Name>> {
  const now = (await readPosition(checkout))?.head;
  const head = heads.find((commit) => commit === now) ?? heads[0] ?? '';
  const changes = index.origin ? await diffIndex(checkout, head) : new Map<Name, EntryChange>();
  const staged = toIndexChanges(changes);
  const commits = now && now !== head ? [now] : [];
  if (staged.length + commits.length > 0)
    await pin(`recovered-${id}`, { ...cleanWork(checkout.repository, { head, branch: null }), index: staged }, commits);
  return new Set(changes.keys());
}

async function deleteCheckedOut(checkout: Checkout, { heads, keepsGitDir }: Unfinished, id: string): Promise<void> {
  const [head = ''] = heads;
  const index = await readIndex(checkout, head.length / 2);
  const usersOwn = keepsGitDir ? new Set() : await keepGitWork(checkout, index, heads, id);
  // A checkout that was cut short has no index yet, and may have left files that it had only opened.
  const planned = index.origin ? null : await diffCommits(checkout, '', head);
  const unsure: Entries = new Map();
  const remove = (name: Name) => fs.unlinkSync(fileAt(checkout.root, name));
  await inSlices(walk(checkout.root, ''), (file) => {
    const { name } = file;
    const entry = planned ? planned.get(name)?.after : index.find(name);
    if (!entry || !('ino' in file) || usersOwn.has(name)) return;
    const isAsWritten = planned ? file.size === 0 : index.hasStamp(index.seek(name), file);
    // Git needs the attributes to compare the rest.
    if (isAsWritten && baseOf(name) !== attributesFile) remove(name);
    else unsure.set(name, entry);
  });
  // A submodule's settings name the folder that it had. If Git cannot compare the files, they are all kept.
  const asItsWorkTree = { env: { GIT_WORK_TREE: checkout.root } };
  for (const name of await modifiedAmong(checkout, unsure, asItsWorkTree).catch(() => [...unsure.keys()]))
    unsure.delete(name);
  await inSlices(unsure.keys(), remove);
}

export async function abandonWorktree(unfinished: Unfinished, transactionId: string): Promise<void> {
  const gitDir = unfinished.gitDirs.find((folder) =>
    listFolder(folder).some((name) => /^(commondir|objects)$/.test(name)),
  );
  for (const [number, folder] of unfinished.folders.entries()) {
    // Someone has put a link, a file or another checkout in its place.
    const occupant = findCheckout(folder);
    if (lstat(folder)?.isDirectory() === false || (occupant && !unfinished.gitDirs.includes(occupant.gitDir))) continue;
    // Out of reach, so that nothing is saved between the look and the deleting.
    const bin = path.join(path.dirname(folder), `.coppice-${transactionId}-${number}`);
    if (!lstat(bin) && lstat(folder)) rename(folder, bin);
    if (gitDir && listFolder(bin).some((name) => name !== '.git')) {
      await deleteCheckedOut(findCheckout(bin) ?? pointAt(bin, gitDir), unfinished, transactionId);
    }
    await deleteTree(path.join(bin, '.git'));
    await recoverFolder(bin);
  }
  if (!unfinished.keepsGitDir) for (const folder of unfinished.gitDirs) await deleteTree(folder);
}

/** Deletes the copies that still equal their originals. */
export const deleteCopies = ({ from, into, names }: { from: string; into: string; names: Name[] }) =>
  inSlices(names, async (name) => {
    const [original, copy] = [fileAt(from, name), fileAt(into, name)];
    const [before, now] = [describe(original), describe(copy)];
    if (!before || now?.kind !== 'file' || passesLink(into, parentOf(name))) return;
    if (await sameContent({ content: before, file: original }, { content: now, file: copy })) fs.unlinkSync(copy);
  });
