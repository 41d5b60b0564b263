// An agent that stashes, cleans or switches branch has not asked for the user's own work to leave Local.
import fs from 'node:fs';
import type { Version } from '../capture/contents';
import type { Scan } from '../capture/scan';
import { byName, cleanSource, type Source } from '../capture/work';
import type { Name } from '../git/names';
import { mergeBase } from '../git/refs';
import { gitText } from '../git/run';
import { diffCommits } from '../git/trees';
import { findDifferences } from '../move/differences';
import { inSlices } from '../system/slices';
import { mergeVersions, type Sides, sameVersion } from './files';
import { areAmong, countLines, hasGoneBack, type Lines, linesBeyond } from './lines';
import { baseVersions } from './versions';

/** Each file that the checkout has changed, as it was in the base and as it is now. */
export type Changes = Map<Name, Omit<Sides, 'ours'>>;

/** A file without and with what the checkout was given. */
interface Gift {
  before: Version;
  after: Version;
}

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

/** Commits that the checkout has left behind were given to it too. Those that it has rebased or amended are its own. */
async function withCommitsLeft(scan: Scan, given: Source): Promise<Source> {
  const { checkout, work } = scan;
  const fork = await mergeBase(checkout, given.work.head, work.head);
  if (!fork || fork === given.work.head) return given;
  const authored = async (tip: string) =>
    (
      await gitText(checkout.root, ['rev-list', '--no-commit-header', '--format=%at %s', `${fork}..${tip}`, '--'])
    ).split('\n');
  const own = new Set(await authored(work.head));
  return (await authored(given.work.head)).some((commit) => own.has(commit))
    ? given
    : uncommittedSince(scan, given, fork);
}

async function findGifts(scan: Scan, given: Source, changes: Changes, scratch: string): Promise<Map<Name, Gift>> {
  const source = await withCommitsLeft(scan, given);
  const parts = [...source.work.index, ...source.work.files.filter(({ incidental }) => !incidental)];
  const wanted = byName(parts);
  const changed = [...changes].filter(([name]) => wanted.has(name));
  if (changed.length === 0) return new Map();
  async function versionsIn(earlier: Source) {
    const differences = (await findDifferences(scan, earlier.work)).filter(
      ({ name }) => wanted.has(name) && changes.has(name),
    );
    const [versionOf, differing] = [await baseVersions(scan, earlier, differences, scratch), byName(differences)];
    return (name: Name, now: Version) => (differing.has(name) ? versionOf(name) : now);
  }
  const [before, after] = await Promise.all([
    versionsIn(cleanSource(source.work.repository, source.work)),
    versionsIn(source),
  ]);
  return new Map(
    changed.map(([name, { theirs }]) => [name, { before: before(name, theirs), after: after(name, theirs) }]),
  );
}

const largestCompared = 2_000_000;

function linesOf({ content, file }: Version): Lines {
  const text = content.kind === 'file' && content.size <= largestCompared ? fs.readFileSync(file, 'latin1') : '';
  return countLines(text.includes('\0') ? '' : text);
}

/** The lines that one side has, in any file, and that neither the other side nor the files before their gifts have. */
async function newLinesOf(side: 'base' | 'theirs', changes: Changes, gifts: Map<Name, Gift>): Promise<Lines> {
  const all: Lines = new Map();
  await inSlices(changes, ([name, sides]) => {
    const other = gifts.get(name)?.before ?? sides[side === 'base' ? 'theirs' : 'base'];
    for (const [line, count] of linesBeyond(linesOf(sides[side]), linesOf(other)))
      all.set(line, count + (all.get(line) ?? 0));
  });
  return all;
}

/**
 * `given` is what the checkout started with. Where a file has lost its gift since the base, or got it back, this gives
 * the base with the same done to it, so that it is no change of the checkout's own.
 */
export async function allowForGifts(scan: Scan, given: Source, changes: Changes, scratch: string) {
  const gifts = await findGifts(scan, given, changes, scratch);
  const newLines: { base?: Lines; theirs?: Lines } = {};
  const [bases, dropped] = [new Map<Name, Version>(), [] as Name[]];

  await inSlices(changes, async ([name, sides]) => {
    const gift = gifts.get(name);
    if (!gift || (await sameVersion(gift.before, gift.after))) return;
    const { before, after } = gift;
    const merge = (base: Version, ours: Version, theirs: Version) =>
      mergeVersions({ base, ours, theirs }, { basis: scan, name, scratch, converts: scan.converts, strictly: true });

    async function lacksGift(side: 'base' | 'theirs'): Promise<boolean> {
      const version = sides[side];
      if (await sameVersion(version, after)) return false;
      const [was, became] = [linesOf(before), linesOf(after)];
      // Lines that were only added are gone if they could be added again, with nothing in their place.
      const fitsAgain = async () => ![null, version].includes(await merge(before, version, after));
      const isGone =
        (await sameVersion(version, before)) || (hasGoneBack(was, became, linesOf(version)) ?? (await fitsAgain()));
      if (!isGone) return false;
      newLines[side] ??= await newLinesOf(side, changes, gifts);
      return !areAmong(linesBeyond(became, was), newLines[side]);
    }

    const [lacked, lacks] = [await lacksGift('base'), await lacksGift('theirs')];
    if (lacks && !lacked) {
      dropped.push(name);
      bases.set(name, (await merge(after, sides.base, before)) ?? before);
    } else if (lacked && !lacks) bases.set(name, (await merge(before, sides.base, after)) ?? sides.base);
  });
  return { bases, dropped };
}
