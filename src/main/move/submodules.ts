// Each checkout has its own repository for a submodule, so a move carries commits between them and then recurses.
import fs from 'node:fs';
import path from 'node:path';
import { readBasis } from '../capture/basis';
import { cannotCapture, displayPath } from '../capture/contents';
import { inRepository, pin, pinOf } from '../capture/pins';
import { type Scan, scanOf } from '../capture/scan';
import { storeFiles } from '../capture/store';
import { namesIn, tiedToItsPath, walk } from '../capture/walk';
import { cleanSource, cleanWork, onBranch, type Source, submoduleSource, type Work } from '../capture/work';
import { type Checkout, openCheckout } from '../git/checkout';
import { emptyIndex } from '../git/index-file';
import { fileAt, type Name, nameToText } from '../git/names';
import { branchTips, findCommit, isAncestor, readPosition } from '../git/refs';
import { runGit } from '../git/run';
import type { Transaction } from '../journal/transaction';
import { newId } from '../storage/ids';
import { linkOrCopy } from '../system/copy';
import { isInside, lstat } from '../system/files';
import { isSubmodule } from './differences';
import { type BranchChange, runMoves } from './move';
import { type MovePlan, planMove } from './plan';

export interface SubmodulePlan {
  name: Name;
  /** Null if it is not initialised here yet. */
  scan: Scan | null;
  target: Source;
  /** The commits that the enclosing checkout names, which need not be the submodule's HEAD. */
  recorded: string[];
}

export async function planSubmodules({ scan, target, differences }: MovePlan): Promise<SubmodulePlan[]> {
  const names = new Set([...scan.submodules.keys(), ...target.work.submodules.map(({ name }) => name)]);
  const plans: SubmodulePlan[] = [];
  for (const name of names) {
    const wanted = differences.find((difference) => difference.name === name)?.wanted ?? {
      entry: scan.index.find(name),
      file: undefined,
    };
    if (!wanted.entry || !isSubmodule(wanted)) continue;
    const inner = scan.submodules.get(name) ?? null;
    const source = submoduleSource(target, name);
    if (source && !fs.existsSync(source.work.repository)) {
      throw cannotCapture(
        displayPath(scan.checkout.root, name),
        "the worktree that has this submodule's commits was removed. Restore it first.",
      );
    }
    if (source && !inner && lstat(scan.locate(`${name}/.git`)))
      throw tiedToItsPath(displayPath(scan.checkout.root, name));
    const committed = target.work.index.find((change) => change.name === name)?.head?.oid;
    const recorded = [wanted.entry.oid, ...(committed ? [committed] : [])];
    if (source) plans.push({ name, scan: inner, target: source, recorded });
    else if (inner) {
      // Like Git, this fetches nothing: without the commit, the submodule stays where it is.
      const head = (await findCommit(inner.checkout, wanted.entry.oid)) ?? inner.work.head;
      const branch = head === inner.work.head ? inner.work.branch : null;
      plans.push({ name, scan: inner, target: cleanSource(inner.work.repository, { head, branch }), recorded });
    }
  }
  return plans;
}

/** Copies a submodule's repository without touching the network. Objects never change, so they are linked. */
async function copyRepository(from: string, to: string): Promise<void> {
  const ownToCheckout = /^(index|logs|modules|worktrees|.*_HEAD|.*\.lock|\.?coppice-.*)$/;
  const files = namesIn(from, '').flatMap((name) => (ownToCheckout.test(name) ? [] : [...walk(from, name)]));
  const shared = (name: Name) => /^(lfs\/)?objects\//.test(name);
  const kept = files.filter(({ name }) => !/^refs\/(stash$|coppice\/)/.test(name));
  await storeFiles(
    kept.filter((file) => !shared(file.name) || file.kind !== 'file'),
    (name) => fileAt(from, name),
    to,
    {},
  );
  for (const { name, kind } of kept) {
    if (!shared(name) || kind !== 'file') continue;
    fs.mkdirSync(path.dirname(path.join(to, name)), { recursive: true });
    await linkOrCopy(fileAt(from, name), fileAt(to, name));
  }
  fs.mkdirSync(path.join(to, 'refs'), { recursive: true });
}

/** Gives the submodule a repository and an empty checkout, laid out as `git submodule` would. */
async function initialise(transaction: Transaction, parent: MovePlan, { name, target }: SubmodulePlan): Promise<Scan> {
  const root = path.join(parent.scan.checkout.root, nameToText(name));
  const moduleName = await submoduleName(parent.scan.checkout, nameToText(name));
  const gitDir = path.join(parent.scan.checkout.gitDir, 'modules', moduleName);
  if (!lstat(gitDir)) {
    transaction.onUndo({ do: 'delete', path: gitDir });
    await copyRepository(target.work.repository, gitDir);
  }
  await runGit(parent.scan.checkout.root, [
    'config',
    '--file',
    path.join(gitDir, 'config'),
    'core.worktree',
    path.relative(gitDir, root),
  ]);
  fs.mkdirSync(root, { recursive: true });
  transaction.onUndo({ do: 'delete', path: path.join(root, '.git') });
  fs.writeFileSync(path.join(root, '.git'), `gitdir: ${path.relative(root, gitDir)}\n`);
  // An index left from an earlier checkout describes files that are no longer there.
  fs.rmSync(path.join(gitDir, 'index'), { force: true });
  const basis = await readBasis(openCheckout(root));
  const branch = (await readPosition(basis.checkout))?.branch ?? null;
  return scanOf({ ...basis, index: emptyIndex(basis.index.hashLength) }, cleanWork(gitDir, { head: '', branch }));
}

async function submoduleName(parent: Checkout, folder: string): Promise<string> {
  const args = ['config', '-z', '--file', '.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const items = (await runGit(parent.root, args, { expect: [1] })).stdout.toString().split('\0');
  const name = items
    .find((item) => item.endsWith(`.path\n${folder}`))
    ?.slice('submodule.'.length, -`.path\n${folder}`.length);
  return name && isInside('/modules', path.join('/modules', name)) ? name : folder;
}

async function fetchWork(
  transaction: Transaction,
  into: Checkout,
  { target: { work }, recorded }: SubmodulePlan,
): Promise<void> {
  if (work.repository === into.repository) return;
  const lacking: string[] = [];
  for (const commit of new Set([work.head, ...recorded])) {
    const exists = () =>
      runGit(work.repository, ['cat-file', '-e', commit], { ...inRepository(work.repository), expect: [1] });
    if (!(await findCommit(into, commit)) && (await exists()).code === 0) lacking.push(commit);
  }
  if (work.index.length + lacking.length === 0) return;
  const id = newId();
  transaction.eitherWay({ do: 'unpin', id, repository: work.repository });
  await pin(
    id,
    work,
    lacking.filter((commit) => commit !== work.head),
  );
  const args = [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--update-shallow',
  ];
  await runGit(into.repository, [...args, '--', work.repository, pinOf(id)], {
    ...inRepository(into.repository),
    config: { 'protocol.file.allow': 'always' },
  });
}

/** The submodule's branch comes along if that only creates or advances it, and not the one that is being set aside. */
async function branchFor({ checkout, work: current }: Scan, { branch, head }: Work): Promise<BranchChange | null> {
  if (!branch) return null;
  const tip = (await branchTips(checkout)).get(branch);
  const isInUse = current.head !== '' && current.branch === branch && tip !== head;
  if (tip && (isInUse || !(await isAncestor(checkout, tip, head)))) return null;
  return { name: branch, from: tip ?? null, to: head };
}

/** Runs after the enclosing checkout has moved. */
export async function moveSubmodules(transaction: Transaction, parent: MovePlan, signal?: AbortSignal): Promise<void> {
  for (const submodule of parent.submodules) {
    const scan = submodule.scan ?? (await initialise(transaction, parent, submodule));
    await fetchWork(transaction, scan.checkout, submodule);
    const branch = await branchFor(scan, submodule.target.work);
    const plan = await planMove(scan, onBranch(submodule.target, branch?.name ?? null));
    await runMoves(transaction, [plan], { branch, signal });
  }
}
