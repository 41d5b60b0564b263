// Stage, unstage and revert. Each starts from the checkout as it is now, not from what the window last saw.
import fs from 'node:fs';
import type { ReviewAction } from '../../shared/commands/review';
import { findHunks, parseBody, revertHunkIn, withHunkFromOther } from '../../shared/diff';
import { CoppiceError } from '../../shared/errors';
import type { Checkout } from '../git/checkout';
import { modes } from '../git/index-file';
import { fileAt, type Name, nameToText, nulSeparated } from '../git/names';
import { gitText, runGit } from '../git/run';
import { type Change, namesOf, uncommittedChanges } from './changes';
import { diffFile } from './diff';
import { pairMoves } from './moves';
import { removeFiles, undoably } from './reverts';
import { isRegular, type PresentSide } from './sides';

async function changesFor(checkout: Checkout, action: ReviewAction, names?: Name[]): Promise<Change[]> {
  const { staged, unstaged } = await uncommittedChanges(checkout);
  const changes = action === 'unstage' ? staged : await pairMoves(checkout, unstaged);
  const wanted = new Set(names);
  return changes.filter(({ name }) => !names || wanted.has(name));
}

/** A mode of 0 takes the name out of the index. */
async function setEntries({ root }: Checkout, entries: PresentSide[]): Promise<void> {
  const lines = entries.flatMap((entry) =>
    'oid' in entry ? `${entry.mode.toString(8)} ${entry.oid}\t${entry.name}` : [],
  );
  await runGit(root, ['update-index', '-z', '--index-info'], { input: nulSeparated(lines), outlive: true });
}

async function stage({ root }: Checkout, changes: Change[]): Promise<null> {
  // A nested repository would be committed as a pointer that nobody else can follow.
  const wanted = changes.filter(({ before, after }) => before || after?.mode !== modes.submodule);
  const deletionsFirst = wanted.sort((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)));
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
  await runGit(root, args, { input: nulSeparated(namesOf(deletionsFirst)) });
  return null;
}

async function unstage(checkout: Checkout, changes: Change[]): Promise<null> {
  const removals = changes.flatMap(({ after }) => (after ? { ...after, mode: 0 } : []));
  await setEntries(checkout, [...removals, ...changes.flatMap(({ before }) => before ?? [])]);
  return null;
}

function revert({ root }: Checkout, changes: Change[]): Promise<string> | null {
  const isSubmodule = ({ before, after }: Change) => [before?.mode, after?.mode].includes(modes.submodule);
  const wanted = changes.filter((change) => !change.conflicted && !isSubmodule(change));
  if (wanted.length === 0) return null;
  return undoably(root, namesOf(wanted), async () => {
    await removeFiles(root, namesOf(wanted));
    // Not forced, so that it stops at anything in the way that has not been saved.
    const input = nulSeparated(wanted.flatMap(({ before }) => before?.name ?? []));
    await runGit(root, ['checkout-index', '--index', '-z', '--stdin'], { input });
    // After `git add --intent-to-add` the index would still list a new file, which would then show as deleted.
    const added = wanted.filter(({ name, before }) => before?.name !== name).map(({ name }) => name);
    if (added.length > 0)
      await runGit(root, ['update-index', '--force-remove', '-z', '--stdin'], { input: nulSeparated(added) });
  });
}

const actions = { stage, unstage, revert };

/** Gives the id that undoes a revert. */
export const actOnFiles = async (checkout: Checkout, action: ReviewAction, names?: Name[]) =>
  actions[action](checkout, await changesFor(checkout, action, names));

export async function actOnHunk(
  checkout: Checkout,
  { action, name, version, hunk: position }: { action: ReviewAction; name: Name; version: string; hunk: number },
): Promise<string | null> {
  const [change] = await changesFor(checkout, action, [name]);
  const { diff, bytes } = change ? await diffFile(checkout, change, true) : {};
  const lines = parseBody(bytes?.toString('latin1') ?? '');
  const hunk = findHunks(lines)[position];
  if (!change || change.conflicted || diff?.kind !== 'text' || diff.version !== version || !hunk) {
    throw new CoppiceError('conflict', `${nameToText(name)} has changed since it was shown. Look at it again.`);
  }
  const inIndex = action === 'unstage' ? change.after : change.before;
  if (!inIndex || !isRegular(change.before) || !isRegular(change.after)) return actions[action](checkout, [change]);

  if (action !== 'revert') {
    const input = Buffer.from(withHunkFromOther(lines, hunk, action === 'stage' ? 'before' : 'after'), 'latin1');
    const oid = await gitText(checkout.root, ['hash-object', '-w', '--no-filters', '--stdin'], { input });
    await setEntries(checkout, [{ name: inIndex.name, mode: inIndex.mode, oid }]);
    return null;
  }
  const file = fileAt(checkout.root, name);
  return undoably(checkout.root, [name], async () => {
    const reverted = revertHunkIn(fs.readFileSync(file, 'latin1'), lines, hunk);
    if (reverted !== null) return fs.writeFileSync(file, reverted, 'latin1');
    throw new CoppiceError('conflict', `A Git filter rewrites ${nameToText(name)}, so it can only be reverted whole.`);
  });
}
