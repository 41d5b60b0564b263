import fs from 'node:fs';
import path from 'node:path';
import { CoppiceError } from '../../shared/errors';
import { readIfPresent, realPath, unlessAbsent } from '../system/files';
import { gitText } from './run';

/** One working folder of a repository. */
export interface Checkout {
  root: string;
  /** Holds this checkout's HEAD and index. */
  gitDir: string;
  /** The Git folder that all of the repository's checkouts share. It identifies the repository. */
  repository: string;
}

const readLine = (file: string) =>
  readIfPresent(file)
    ?.toString()
    .replace(/\r?\n$/, '');

/** The checkout whose top is exactly `root`, if there is one. Starts no process. */
export function findCheckout(root: string): Checkout | null {
  const dotGit = path.join(root, '.git');
  const stat = unlessAbsent(() => fs.statSync(dotGit));
  if (!stat) return null;
  const gitDir = realPath(
    stat.isFile() ? path.resolve(root, readLine(dotGit)?.replace(/^gitdir: /, '') ?? '') : dotGit,
  );
  if (!gitDir || !fs.existsSync(path.join(gitDir, 'HEAD'))) return null;
  const repository = realPath(path.resolve(gitDir, readLine(path.join(gitDir, 'commondir')) ?? '.'));
  return repository ? { root, gitDir, repository } : null;
}

export function openCheckout(root: string): Checkout {
  const checkout = findCheckout(root);
  if (checkout) return checkout;
  throw new CoppiceError('not_a_repository', `${root} is not a Git checkout.`, { path: root });
}

const slashed = (file: string) => file.replaceAll(path.sep, '/');

export function pointAt(root: string, gitDir: string): Checkout {
  // On Windows the file is hidden, and a hidden file cannot be opened for overwriting.
  fs.rmSync(path.join(root, '.git'), { force: true });
  fs.writeFileSync(path.join(root, '.git'), `gitdir: ${slashed(gitDir)}\n`);
  return openCheckout(root);
}

/** Points a worktree and its Git folder at each other. */
export function link(root: string, gitDir: string): Checkout {
  fs.writeFileSync(path.join(gitDir, 'gitdir'), `${slashed(root)}/.git\n`);
  return pointAt(root, gitDir);
}

/** The folder that a linked worktree's Git folder has on record. */
export function registeredFolder(gitDir: string): string | null {
  const file = readLine(path.join(gitDir, 'gitdir'));
  return file ? path.dirname(path.resolve(gitDir, file)) : null;
}

/** Null when detached. Reads HEAD itself where it can, since lists ask this of every checkout. */
export async function currentBranch({ root, gitDir }: Checkout): Promise<string | null> {
  const branch = /^ref: refs\/heads\/(.+)$/.exec(readLine(path.join(gitDir, 'HEAD')) ?? '')?.[1] ?? null;
  // A reftable repository keeps only this placeholder in the file.
  if (branch !== '.invalid') return branch;
  return (await gitText(root, ['branch', '--show-current'])) || null;
}

const operationMarkers = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'git am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_LOG: 'bisect',
};

/** The name of the Git operation that is under way, if any. */
export const operationInProgress = ({ gitDir }: Pick<Checkout, 'gitDir'>): string | null =>
  Object.entries(operationMarkers).find(([marker]) => fs.existsSync(path.join(gitDir, marker)))?.[1] ?? null;
