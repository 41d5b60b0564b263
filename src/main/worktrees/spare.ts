// A spare is a never-used worktree, checked out ahead of time. This file finds one; spare-upkeep.ts makes them.
import path from 'node:path';
import { attributesFile, outsideAttributes } from '../capture/conversions';
import { type Scan, scanCheckout } from '../capture/scan';
import { type Checkout, findCheckout } from '../git/checkout';
import { type GitConfig, readConfig } from '../git/config';
import { baseOf } from '../git/names';
import { diffCommits } from '../git/trees';
import { readSettings } from '../settings/store';
import { keyOf } from '../storage/ids';
import { listFolder } from '../system/files';
import { worktreeRoot } from './register';
import { type SpareRecord, spares } from './store';

export interface Spare {
  record: SpareRecord;
  scan: Scan;
}

/** A digest of everything besides the commit that decides what a checkout writes, and where. */
export function recipeFor(local: Checkout, config: GitConfig): string {
  const shaping = /^(filter\.|lfs\.|core\.(autocrlf|eol|symlinks|sparsecheckout|filemode|ignorestat)$|extensions\.)/;
  const settings = [...config].filter(([key]) => shaping.test(key));
  const keys = listFolder(path.join(local.gitDir, 'git-crypt/keys'));
  return keyOf(JSON.stringify([settings, keys, outsideAttributes(local.repository, config), worktreeRoot()]));
}

export const isUntouched = (record: SpareRecord, { work, ignored, foreign }: Scan) =>
  work.head === record.head &&
  work.branch === null &&
  [work.index, work.files, work.submodules, ignored, foreign].every((list) => list.length === 0);

/** Local's spare, if it is still exactly what a cold checkout would give. Never fails: a cold start always works. */
export async function findSpare(local: Checkout): Promise<Spare | null> {
  const record = spares.findReadable(keyOf(local.root));
  const checkout = record && readSettings()['worktrees.spare'] && findCheckout(record.path);
  if (!checkout || checkout.repository !== local.repository) return null;
  const [scan, config] = await Promise.all([scanCheckout(checkout).catch(() => null), readConfig(local.root)]);
  return scan && isUntouched(record, scan) && record.recipe === recipeFor(local, config) ? { record, scan } : null;
}

/** Other attributes could change files that the two commits share. */
export async function suits({ scan }: Spare, head: string): Promise<boolean> {
  const changes = await diffCommits(scan.checkout, scan.work.head, head);
  return ![...changes.keys()].some((name) => baseOf(name) === attributesFile);
}
