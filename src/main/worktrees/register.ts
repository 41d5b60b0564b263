// Makes a linked worktree known to Git, and fills it.

import fs from 'node:fs';
import path from 'node:path';
import { CoppiceError, hasCode } from '../../shared/errors';
import { readBasis } from '../capture/basis';
import { findConverted } from '../capture/conversions';
import { type Scan, scanOf } from '../capture/scan';
import { cleanWork } from '../capture/work';
import { type Checkout, openCheckout } from '../git/checkout';
import { parallelCheckout } from '../git/partial-index';
import { runGit } from '../git/run';
import type { Transaction } from '../journal/transaction';
import type { Operation } from '../operation';
import { readSettings } from '../settings/store';
import { newId } from '../storage/ids';
import { home, statePath } from '../storage/paths';
import { makePrivateFolder } from '../system/files';
import { rename } from '../system/rename';
import { worktrees } from './store';

export function worktreeRoot(): string {
  return readSettings()['worktrees.root'] || statePath('worktrees');
}

/** The worktree's own Git folder. Its name never changes, because submodules find their repositories by it. */
export const gitDirOf = ({ repository, id }: { repository: string; id: string }) =>
  path.join(repository, 'worktrees', `coppice-${id}`);

/** `<root>/<4 hex>/<name>`. An id starts with its bucket, so none is taken that a removed worktree may come back to. */
export function newSite(transaction: Transaction, name: string): Site {
  makePrivateFolder(home());
  fs.mkdirSync(worktreeRoot(), { recursive: true });
  const root = fs.realpathSync.native(worktreeRoot());
  const promised = new Set(worktrees.ids().map((id) => id.slice(0, 4)));
  for (let attempt = 0; attempt < 1000; attempt++) {
    const id = newId();
    const bucket = path.join(root, id.slice(0, 4));
    if (promised.has(id.slice(0, 4)) || fs.existsSync(bucket)) continue;
    transaction.onUndo({ do: 'removeIfEmpty', path: bucket });
    try {
      fs.mkdirSync(bucket);
      return { id, path: path.join(bucket, name) };
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
  throw new CoppiceError('limit_exceeded', `${root} has no free folder names left. Choose another worktrees.root.`);
}

/** Points a worktree and its Git folder at each other. */
export function link(root: string, gitDir: string): Checkout {
  const slashed = (file: string) => file.replaceAll(path.sep, '/');
  // On Windows the file is hidden, and a hidden file cannot be opened for overwriting.
  fs.rmSync(path.join(root, '.git'), { force: true });
  fs.writeFileSync(path.join(root, '.git'), `gitdir: ${slashed(gitDir)}\n`);
  fs.writeFileSync(path.join(gitDir, 'gitdir'), `${slashed(root)}/.git\n`);
  return openCheckout(root);
}

export interface Site {
  id: string;
  path: string;
}

/** Makes the transaction remove a worktree that it is about to put at a free site. */
export function discardOnUndo(transaction: Transaction, repository: string, site: Site): void {
  transaction.onUndo({ do: 'removeIfEmpty', path: path.dirname(site.path) });
  transaction.onUndo({ do: 'delete', path: site.path });
  transaction.onUndo({ do: 'delete', path: gitDirOf({ repository, id: site.id }) });
}

/** An empty worktree, detached at the commit. The caller holds the repository's lock. */
export async function register(transaction: Transaction, local: Checkout, site: Site, head: string): Promise<Checkout> {
  const gitDir = gitDirOf({ ...local, id: site.id });
  // Git names the Git folder after the worktree's, so the worktree starts under that name.
  const first = path.join(path.dirname(site.path), path.basename(gitDir));
  discardOnUndo(transaction, local.repository, site);
  transaction.onUndo({ do: 'delete', path: first });
  await runGit(local.root, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', '--', first, head], {
    outlive: true,
  });
  rename(first, site.path);
  // git-crypt looks for its key in each worktree's own Git folder.
  const key = path.join(local.gitDir, 'git-crypt');
  if (fs.existsSync(key)) fs.cpSync(key, path.join(gitDir, 'git-crypt'), { recursive: true });
  return link(site.path, gitDir);
}

/** Checks out a registered worktree's commit. Needs no lock: nobody else knows of the worktree yet. */
export async function checkOut(checkout: Checkout, head: string, { signal, progress }: Operation): Promise<Scan> {
  progress({ step: 'Checking out files' });
  const onStderr = (log: string) => progress({ log });
  await runGit(checkout.root, ['checkout', '--force', '--quiet', '--progress'], {
    config: parallelCheckout,
    signal,
    onStderr,
  });
  const basis = await readBasis(checkout);
  const converts = (await findConverted(basis, [], [], true)) !== null;
  return { ...scanOf(basis, cleanWork(checkout.repository, { head, branch: null })), converts };
}
