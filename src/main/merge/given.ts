// An agent that stashes, cleans or switches branch has not asked for the user's own work to leave Local.

import type { Version } from '../capture/contents';
import type { Scan } from '../capture/scan';
import { byName, cleanSource, type Source } from '../capture/work';
import type { Name } from '../git/names';
import { findCommit, mergeBase } from '../git/refs';
import { diffCommits } from '../git/trees';
import { findDifferences } from '../move/differences';
import { inSlices } from '../system/slices';
import { mergeVersions, type Sides, sameVersion } from './files';
import { baseVersions } from './versions';

/** The same work, with its commits since `ancestor` as staged changes. */
export async function uncommittedSince(
  { checkout }: Scan,
  { work, locate }: Source,
  ancestor: string,
): Promise<Source> {
  const index = byName(work.index);
  for (const [name, { before, after }] of await diffCommits(checkout, ancestor, work.head)) {
    const staged = index.get(name);
    index.set(name, { name, head: before, entry: staged ? staged.entry : after });
  }
  return { work: { ...work, head: ancestor, index: [...index.values()] }, locate };
}

/** Gives nothing for a file that is as in the checkout. */
async function versionsIn(scan: Scan, source: Source, names: Set<Name>, scratch: string) {
  const differences = (await findDifferences(scan, source.work)).filter(({ name }) => names.has(name));
  const versionOf = await baseVersions(scan, source, differences, scratch);
  return new Map(differences.map(({ name }) => [name, versionOf(name)]));
}

/**
 * `given` is what the checkout started with. Where a changed file has lost the lines that it was given, and has nothing
 * of its own in their place, this gives its base without them too, so that their absence is no change.
 */
export async function basesWithoutDropped(
  scan: Scan,
  given: Source,
  changes: Map<Name, Omit<Sides, 'ours'>>,
  scratch: string,
): Promise<Map<Name, Version>> {
  const bases = new Map<Name, Version>();
  const { head, repository } = given.work;
  if (head !== scan.work.head && !(await findCommit(scan.checkout, head))) return bases;
  const ancestor = (await mergeBase(scan.checkout, head, scan.work.head)) ?? head;
  const gift = await uncommittedSince(scan, given, ancestor);
  const parts = [...gift.work.index, ...gift.work.files.filter(({ incidental }) => !incidental)];
  const names = new Set(parts.map(({ name }) => name).filter((name) => changes.has(name)));
  if (names.size === 0) return bases;
  const [withGift, withoutGift] = await Promise.all([
    versionsIn(scan, gift, names, scratch),
    versionsIn(scan, cleanSource(repository, { head: ancestor, branch: null }), names, scratch),
  ]);
  await inSlices(changes, async ([name, { base, theirs: now }]) => {
    if (!names.has(name)) return;
    const [before, after] = [withoutGift.get(name) ?? now, withGift.get(name) ?? now];
    const context = { basis: scan, name, scratch, converts: scan.converts, strictly: true };
    const givenAgain = await mergeVersions({ base: before, ours: now, theirs: after }, context);
    if (!givenAgain || (await sameVersion(givenAgain, now))) return;
    const without = await mergeVersions({ base: after, ours: base, theirs: before }, context);
    if (without && !(await sameVersion(without, base))) bases.set(name, without);
  });
  return bases;
}
