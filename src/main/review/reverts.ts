// A revert first saves the files that it changes, so that it can be undone.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { CoppiceError } from '../../shared/errors';
import { nameSome } from '../../shared/text';
import { describe, folderMaker, passesLink, versionAt, writeVersion } from '../capture/contents';
import { fileAt, foldersAbove, type Name, nameToText, parentOf } from '../git/names';
import { newId } from '../storage/ids';
import { formatVersion } from '../storage/json-file';
import { statePath } from '../storage/paths';
import { deleteTree, removeIfEmpty } from '../system/delete';
import { makePrivateFolder } from '../system/files';
import { inSlices } from '../system/slices';
import { type Revert, reverts } from './revert-store';

const keptMs = 14 * 24 * 60 * 60 * 1000;

const savedIn = (id: string) => statePath('reverts', id);

/** What is at a name, if it is a file or a link and no link leads there. */
function fileOrLink(root: string, name: Name) {
  const file = fileAt(root, name);
  const content = parentOf(name) && passesLink(root, parentOf(name)) ? null : describe(file);
  return content?.kind === 'file' || content?.kind === 'link' ? { content, file } : null;
}

async function digestAt(root: string, name: Name): Promise<string | null> {
  const version = fileOrLink(root, name);
  if (version?.content.kind !== 'file') return version?.content.kind === 'link' ? version.content.target : null;
  const hash = createHash('sha1');
  for await (const chunk of fs.createReadStream(version.file)) hash.update(chunk);
  return hash.digest('hex');
}

/** Removes files and links, and the folders that this leaves empty. */
export const removeFiles = (root: string, names: Name[]) =>
  inSlices(names, (name) => {
    if (!fileOrLink(root, name)) return;
    fs.unlinkSync(fileAt(root, name));
    [...foldersAbove(name)].reverse().every((folder) => removeIfEmpty(fileAt(root, folder)));
  });

function copyFiles(from: string, to: string, names: Name[]) {
  const makeFolders = folderMaker(to);
  return inSlices(names, (name) => {
    const version = fileOrLink(from, name);
    if (!version) return;
    if (!makeFolders(name)) throw inTheWay([name], from);
    return writeVersion(versionAt(version.file), fileAt(to, name));
  });
}

function inTheWay(names: Name[], saved: string): CoppiceError {
  const files = names.map(nameToText);
  const message = `${nameSome(files)} changed after the revert, so undoing it would lose that. The reverted files are in ${saved}.`;
  return new CoppiceError('conflict', message, { files, path: saved });
}

async function forget(id: string): Promise<void> {
  reverts.remove(id);
  await deleteTree(savedIn(id));
}

async function putBack({ id, root, files }: Revert): Promise<void> {
  const names = files.map(({ name }) => name);
  await removeFiles(root, names);
  await copyFiles(savedIn(id), root, names);
  await forget(id);
}

/** Runs a change to these files, and gives the id that undoes it. If it fails, they are put back at once. */
export async function undoably(root: string, names: Name[], change: () => Promise<void>): Promise<string> {
  for (const { id, at } of reverts.list()) if (Date.now() - at > keptMs) await forget(id);
  const files: Revert['files'] = names.map((name) => ({ name }));
  const revert = { version: formatVersion, id: newId(), root, at: Date.now(), files };
  makePrivateFolder(savedIn(revert.id));
  await copyFiles(root, savedIn(revert.id), names).catch(async (error) => {
    await forget(revert.id);
    throw error;
  });
  reverts.write(revert);
  await change().catch(async (error) => {
    await putBack(revert);
    throw error;
  });
  for (const file of files) file.left = await digestAt(root, file.name);
  return reverts.write(revert).id;
}

export async function undoRevert(revert: Revert): Promise<void> {
  const changed: Name[] = [];
  for (const { name, left } of revert.files) {
    const now = await digestAt(revert.root, name);
    if (now !== null && now !== left && now !== (await digestAt(savedIn(revert.id), name))) changed.push(name);
  }
  if (changed.length > 0) throw inTheWay(changed, savedIn(revert.id));
  await putBack(revert);
}

export function lastRevertIn(root: string) {
  const [last] = reverts
    .list()
    .filter((revert) => revert.root === root)
    .sort((a, b) => b.at - a.at);
  return last ? { id: last.id, at: last.at, paths: last.files.map(({ name }) => nameToText(name)) } : null;
}
