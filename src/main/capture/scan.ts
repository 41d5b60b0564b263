// Finds all of a checkout's work, trusting nothing that can hide it from `git status`. Changes nothing there.
import fs from 'node:fs';
import path from 'node:path';
import { CoppiceError } from '../../shared/errors';
import { nameSome } from '../../shared/text';
import { type Checkout, currentBranch, findCheckout, operationInProgress } from '../git/checkout';
import { type GitConfig, isOn, readConfig } from '../git/config';
import { unfinishedOperation } from '../git/errors';
import { hashLengthOf, type IndexFile, indexPath, modes, readIndex } from '../git/index-file';
import { fileAt, isWithin, type Name, nameIn, nameToText, parentOf } from '../git/names';
import { noCommits } from '../git/refs';
import { readStatus, type Status } from '../git/status';
import { home } from '../storage/paths';
import { isInside, lstat } from '../system/files';
import { allSettled } from '../system/promises';
import { inSlices } from '../system/slices';
import { noteFor, type Staying, stayingIn, stays } from './checkout-notes';
import { cannotCapture, displayPath, passesLink, requireContent } from './contents';
import { findConverted } from './conversions';
import { flaggedChanges, modeChanges } from './hidden';
import { dependsOnItsPath, walk } from './walk';
import { byName, type IndexChange, type Source, sourceIn, type Work, type WorkFile } from './work';

/** What a scan reads before it looks at any working file. */
export interface Basis {
  checkout: Checkout;
  config: GitConfig;
  index: IndexFile;
  startedAt: number;
}

export interface Scan extends Basis, Source {
  /** False only if it is known that no attribute or setting converts files here. */
  converts: boolean;
  ignored: Name[];
  /** Untracked checkouts that would break if they were moved. They are not part of the work. */
  foreign: Name[];
  submodules: Map<Name, Scan>;
}

export const isSparse = ({ config }: Basis) => isOn(config, 'core.sparsecheckout');

export async function readBasis(checkout: Checkout): Promise<Basis> {
  const startedAt = Date.now();
  const stat = lstat(indexPath(checkout));
  const config = await readConfig(checkout.root);
  return { checkout, config, index: await readIndex(checkout, hashLengthOf(config), stat), startedAt };
}

export const scanOf = (basis: Basis, work: Work): Scan => ({
  ...basis,
  ...sourceIn(basis.checkout.root, work),
  converts: true,
  ignored: [],
  foreign: [],
  submodules: new Map(),
});

function refuseUnfinished(checkout: Checkout, status: Status): void {
  const operation = operationInProgress(checkout);
  const files = status.unmerged.map(nameToText);
  if (operation) throw unfinishedOperation(checkout.root, operation);
  if (files.length > 0) {
    const message = `${checkout.root} has unresolved conflicts in ${nameSome(files)}. Resolve them first.`;
    throw new CoppiceError('operation_in_progress', message, { path: checkout.root, files });
  }
  if (status.unreadable[0]) throw cannotCapture(checkout.root, `${status.unreadable[0]}. Change its permissions.`);
}

function indexChanges(basis: Basis, status: Status): IndexChange[] {
  const tracked = byName(status.tracked);
  const names = new Set(status.tracked.filter(({ staged }) => staged !== '.').map(({ name }) => name));
  // In a sparse checkout the flag belongs to that checkout's patterns, not to the work.
  const sparse = isSparse(basis);
  for (const position of basis.index.flagged) {
    const { assumeUnchanged, intentToAdd, skipWorktree } = basis.index.entry(position);
    if (assumeUnchanged || intentToAdd || (skipWorktree && !sparse)) names.add(basis.index.name(position));
  }
  return Array.from(names, (name) => {
    const entry = basis.index.find(name);
    if (entry && sparse) delete entry.skipWorktree;
    const change = tracked.get(name);
    if (change && change.staged !== '.') return { name, head: change.head, entry };
    return { name, head: entry && !entry.intentToAdd ? { mode: entry.mode, oid: entry.oid } : null, entry };
  });
}

/** `visit` is how things lay when the thread that is now leaving arrived. */
export async function scanCheckout(checkout: Checkout, signal?: AbortSignal, visit?: Staying): Promise<Scan> {
  const [basis, status, branch] = await allSettled([
    readBasis(checkout),
    readStatus(checkout, signal),
    currentBranch(checkout),
  ]);
  refuseUnfinished(checkout, status);
  if (!status.head) throw noCommits(checkout);
  const { root, repository } = checkout;
  const { index } = basis;
  const scan = scanOf(basis, {
    repository,
    head: status.head,
    branch,
    index: indexChanges(basis, status),
    files: [],
    submodules: [],
  });
  const files = new Map<Name, WorkFile>();
  const ignored = new Set(status.ignored);

  const addTree = (name: Name) =>
    inSlices(walk(root, name), (file) => files.set(file.name, { ...file, untracked: true }), signal);
  function add(name: Name, marks: Omit<Partial<WorkFile>, 'kind'> = {}): void {
    const content = requireContent(fileAt(root, name));
    files.set(name, { name, ...marks, ...(content.kind === 'folder' ? { kind: 'absent' } : content) });
  }
  function addNested(name: Name) {
    return dependsOnItsPath(displayPath(root, name)) ? scan.foreign.push(name) : addTree(name);
  }

  await inSlices(status.tracked, ({ name, staged, unstaged }) => {
    const entry = index.find(name);
    const isFolder = () => lstat(fileAt(root, name))?.isDirectory();
    // Git's word is taken for a deletion, because the path may now lead through a link.
    if (unstaged === 'D') return files.set(name, { name, kind: 'absent' });
    if (entry?.mode === modes.submodule) return unstaged === 'T' && add(name);
    // After `git rm --cached`, an ignored file is still the user's version of a tracked one.
    if (!entry)
      return (
        staged === 'D' &&
        isWithin(ignored, name) &&
        !isFolder() &&
        lstat(fileAt(root, name)) &&
        add(name, { untracked: true })
      );
    if (entry.skipWorktree && isSparse(basis) && !lstat(fileAt(root, name))) return;
    add(name, { matchesIndex: unstaged === '.' && !entry.assumeUnchanged && !entry.skipWorktree });
  });

  const isStaying = stayingIn(root, [stays.findReadable(noteFor(checkout).id), visit]);
  // A home folder can be a repository, and then Coppice's own folder is inside it.
  const own = new Set(isInside(root, home()) ? [nameIn(root, home())] : []);
  await inSlices(status.untracked, (listed) => {
    const name = listed.replace(/\/$/, '');
    if (isWithin(own, name) || isStaying(name)) return ignored.add(name);
    return name === listed ? add(name, { untracked: true }) : addNested(name);
  });

  for (const name of visit?.arrived ?? []) {
    const isHidden = !files.has(name) && isWithin(ignored, name) && index.positionOf(name) === null;
    if (isHidden && !passesLink(root, parentOf(name)) && lstat(fileAt(root, name))?.isFile())
      add(name, { untracked: true });
  }

  const [flagged, modeOnly] = await Promise.all([flaggedChanges(basis), modeChanges(basis)]);
  for (const name of flagged) {
    if (passesLink(root, parentOf(name))) files.set(name, { name, kind: 'absent' });
    else add(name);
  }
  // Git does not list a repository that has taken a tracked file's place.
  for (const { name, kind } of [...files.values()]) {
    if (kind === 'absent' && fs.existsSync(fileAt(root, `${name}/.git`)) && !passesLink(root, name))
      await addNested(name);
  }
  const changed = [...files.keys()].filter((name) => index.positionOf(name) !== null);
  const converted = await findConverted(basis, changed, [...status.untracked, ...status.ignored]);
  scan.converts = converted !== null;
  for (const { name, incidental } of converted ?? []) {
    add(name, { matchesIndex: true, incidental });
  }
  for (const name of modeOnly) if (!files.has(name)) add(name, { matchesIndex: true, incidental: true });

  await Promise.all(
    index.submodules.map(async (position) => {
      const name = index.name(position);
      if (files.has(name)) return;
      const inner = findCheckout(path.join(root, nameToText(name)));
      // Git looks at nothing in the folder of a submodule that is not initialised.
      if (!inner) return addTree(name).then(() => files.delete(name));
      scan.submodules.set(name, await scanCheckout(inner, signal));
    }),
  );
  scan.work.files = [...files.values()];
  scan.work.submodules = [...scan.submodules]
    .map(([name, { work }]) => ({ name, work, moved: work.head !== index.find(name)?.oid }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  scan.ignored = [...ignored].filter((name) => !files.has(name));
  return scan;
}
