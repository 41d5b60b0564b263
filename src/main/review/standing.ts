// Whether a thread would merge with its base branch. The trial's objects go to a scratch folder.
import fs from 'node:fs';
import path from 'node:path';
import type { BaseStanding } from '../../shared/commands/review';
import { type Checkout, operationInProgress } from '../git/checkout';
import { type Name, nameToText, nulSeparated } from '../git/names';
import { type GitOptions, gitFields, gitText, runGit } from '../git/run';
import { diffCommits } from '../git/trees';
import { withScratch } from '../storage/scratch';
import type { ThreadRecord } from '../threads/store';
import { baseBranch, changesSince, mergeBase } from './base';
import { namesOf } from './changes';

export async function mergeCommits({ root }: Checkout, ours: string, theirs: string, options?: GitOptions) {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs];
  const [tree = '', ...conflicts] = await gitFields(root, args, { ...options, expect: [1] });
  return { tree, conflicts: conflicts.filter(Boolean) };
}

/** Merges as if these files had been committed as they are now. */
function trialConflicts(checkout: Checkout, tip: string, names: Name[]): Promise<Name[]> {
  return withScratch(async (scratch) => {
    const objects = path.join(scratch, 'objects');
    fs.mkdirSync(path.join(objects, 'info'), { recursive: true });
    fs.writeFileSync(path.join(objects, 'info', 'alternates'), `${path.join(checkout.repository, 'objects')}\n`);
    const env = { GIT_OBJECT_DIRECTORY: objects, GIT_INDEX_FILE: path.join(scratch, 'index') };
    const config = { 'user.name': 'Coppice', 'user.email': 'coppice@localhost', 'core.splitIndex': 'false' };
    const options = { env, config };
    await runGit(checkout.root, ['read-tree', 'HEAD'], options);
    const add = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
    await runGit(checkout.root, add, { ...options, input: nulSeparated(names) });
    const tree = await gitText(checkout.root, ['write-tree'], options);
    const commit = await gitText(checkout.root, ['commit-tree', '-p', 'HEAD', '-m', 'Trial', tree], options);
    return (await mergeCommits(checkout, commit, tip, options)).conflicts;
  });
}

export async function baseStanding(thread: ThreadRecord, checkout: Checkout): Promise<BaseStanding | null> {
  const base = operationInProgress(checkout) ? null : await baseBranch(thread, checkout);
  const shared = base && (await mergeBase(checkout, base.tip));
  if (!base || !shared) return null;
  if (shared === base.tip) return { branch: base.name, behind: 0, conflicts: [] };
  const [behind, theirs, ours] = await Promise.all([
    gitText(checkout.root, ['rev-list', '--count', `HEAD..${base.tip}`, '--']),
    diffCommits(checkout, shared, base.tip),
    changesSince(checkout, shared),
  ]);
  const contested = ours.filter((change) => namesOf([change]).some((name) => theirs.has(name)));
  const conflicts = contested.length > 0 ? await trialConflicts(checkout, base.tip, namesOf(contested)) : [];
  return { branch: base.name, behind: Number(behind), conflicts: conflicts.map(nameToText) };
}
