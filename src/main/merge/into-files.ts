// Merges what one checkout changed since some earlier state into another checkout's files, leaving its index alone.

import { isSparse } from '../capture/basis';
import { describe, passesLink, type Version } from '../capture/contents';
import type { Scan } from '../capture/scan';
import { byName, cleanSource, type Source, submoduleSource } from '../capture/work';
import { foldersAbove, type Name, parentOf } from '../git/names';
import { type Difference, findDifferences, isPresent, type PathState } from '../move/differences';
import { inSlices } from '../system/slices';
import { absent, materialise, mergeVersions, sameVersion } from './files';

export interface Merged {
  /** The receiving checkout's work with the changes in it. */
  source: Source;
  changed: Name[];
  conflicts: Name[];
}

/** Looks up files as they are in a checkout. Those outside its sparse patterns are read from Git. */
async function liveVersions(scan: Scan, names: Name[], scratch: string): Promise<(name: Name) => Version> {
  const files = byName(scan.work.files);
  const stateOf = (name: Name): PathState => ({ entry: scan.index.find(name), file: files.get(name) });
  const offDisk = (name: Name) => isSparse(scan) && !files.has(name) && !isPresent(stateOf(name), true);
  const fromGit = await materialise(
    scan,
    names.filter(offDisk).map((name) => [name, scan.index.find(name)]),
    scratch,
  );
  return (name) => {
    if (offDisk(name)) return fromGit(name);
    const content =
      files.get(name) ?? (passesLink(scan.checkout.root, parentOf(name)) ? null : describe(scan.locate(name)));
    return content && content.kind !== 'absent' && content.kind !== 'folder'
      ? { content, file: scan.locate(name) }
      : absent;
  };
}

/** Paths that would have to be both a file and a folder. */
function shapeClashes({ index }: Scan, { work }: Source, changed: Name[]): Name[] {
  const files = byName(work.files);
  const exists = (name: Name) =>
    files.has(name) ? files.get(name)?.kind !== 'absent' : index.positionOf(name) !== null;
  const folders = new Set(work.files.flatMap(({ name, kind }) => (kind === 'absent' ? [] : [...foldersAbove(name)])));
  function hasTrackedBelow(name: Name): boolean {
    for (let at = index.seek(`${name}/`); at < index.count && index.name(at).startsWith(`${name}/`); at++) {
      if (exists(index.name(at))) return true;
    }
    return false;
  }
  return changed.filter(
    (name) => exists(name) && ([...foldersAbove(name)].some(exists) || folders.has(name) || hasTrackedBelow(name)),
  );
}

const isFileOrLink = (scan: Scan, name: Name) => ['file', 'link'].includes(describe(scan.locate(name))?.kind ?? '');

/** One checkout's own files, without its submodules. `differences` lead from `from` back to the base. */
async function mergeOwnFiles(into: Scan, from: Scan, base: Source, differences: Difference[], scratch: string) {
  const names = differences.map(({ name }) => name);
  const [committed, theirsOf, oursOf] = await Promise.all([
    materialise(
      from,
      differences.map(({ name, wanted }) => [name, wanted.file ? null : wanted.entry]),
      scratch,
    ),
    liveVersions(from, names, scratch),
    liveVersions(into, names, scratch),
  ]);
  const files = byName(into.work.files);
  const located = new Map<Name, Buffer>();
  const changed: Name[] = [];
  const conflicts: Name[] = [];

  await inSlices(differences, async ({ name, now, wanted }) => {
    const isNewFolder = now.file?.kind === 'folder' && !wanted.file;
    if (now.file && isNewFolder && oursOf(name) === absent && !isFileOrLink(into, name))
      return files.set(name, now.file);
    const captured =
      wanted.file && wanted.file.kind !== 'folder' ? { content: wanted.file, file: base.locate(name) } : absent;
    const earlier = wanted.file ? captured : committed(name);
    const tracked = into.index.positionOf(name) !== null;
    // An ignored file takes no part. If a change needs its place, the move refuses.
    const ours = tracked || files.has(name) ? oursOf(name) : oursOf(name) === absent ? absent : earlier;
    const merged = await mergeVersions({ base: earlier, ours, theirs: theirsOf(name) }, scratch, into.converts);
    if (!merged) return conflicts.push(name);
    if (merged === ours) return;
    changed.push(name);
    // An ignored file may be replaced if an earlier apply put exactly that there.
    const there = oursOf(name);
    if (ours === earlier && there !== absent && (await sameVersion(there, earlier))) {
      into.work.files.push({ ...there.content, name, untracked: true, incidental: true });
    }
    located.set(name, merged.file);
    if (merged.content.kind === 'absent' && !tracked) files.delete(name);
    else files.set(name, { ...merged.content, name, untracked: !tracked, matchesIndex: false, incidental: false });
  });

  return { files: [...files.values()], located, changed, conflicts };
}

export async function mergeIntoFiles(into: Scan, from: Scan, base: Source, scratch: string): Promise<Merged> {
  const differences = await findDifferences(from, base.work);
  const { files, located, changed, conflicts } = await mergeOwnFiles(into, from, base, differences, scratch);
  const work = { ...into.work, files, submodules: [...into.work.submodules] };
  const source: Source = { work, locate: (name) => located.get(name) ?? into.locate(name) };
  conflicts.push(...shapeClashes(into, source, changed));

  for (const [name, inner] of from.submodules) {
    const inBase = differences.find((difference) => difference.name === name)?.wanted;
    const head = (inBase?.entry ?? from.index.find(name))?.oid ?? inner.work.head;
    const innerBase = submoduleSource(base, name) ?? cleanSource(inner.work.repository, { head, branch: null });
    const receiver = into.submodules.get(name);
    if (!receiver) {
      const isNew = inBase && !inBase.entry;
      if (isNew || (await findDifferences(inner, innerBase.work)).length > 0) conflicts.push(name);
      continue;
    }
    const merged = await mergeIntoFiles(receiver, inner, innerBase, scratch);
    for (const file of merged.changed) located.set(`${name}/${file}`, merged.source.locate(file));
    for (const file of merged.changed) changed.push(`${name}/${file}`);
    for (const file of merged.conflicts) conflicts.push(`${name}/${file}`);
    work.submodules = work.submodules.map((other) =>
      other.name === name ? { ...other, work: merged.source.work } : other,
    );
  }
  return { source, changed, conflicts };
}
