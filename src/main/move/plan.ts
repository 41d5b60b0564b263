// Decides which files a move takes out of a checkout and which it puts in. Changes nothing.
import { CoppiceError } from '../../shared/errors';
import { nameSome } from '../../shared/text';
import { cannotCapture, displayPath, sameContent, versionAt } from '../capture/contents';
import { attributeEntries, attributesFile } from '../capture/conversions';
import { isSparse, type Scan } from '../capture/scan';
import { walk } from '../capture/walk';
import { type Source, sameBlob, type WorkFile } from '../capture/work';
import { baseOf, fileAt, foldersAbove, isWithin, type Name, nameToText } from '../git/names';
import { type Entries, modifiedAmong } from '../git/partial-index';
import { isInside, isSameFile, lstat } from '../system/files';
import { inSlices } from '../system/slices';
import { type Difference, findDifferences, isPresent, isSubmodule } from './differences';
import { planSubmodules, type SubmodulePlan } from './submodules';

export interface MovePlan {
  scan: Scan;
  target: Source;
  differences: Difference[];
  outgoing: Difference[];
  incoming: Difference[];
  /** Changed files that are the same in both, and so stay untouched. */
  shared: Difference[];
  submodules: SubmodulePlan[];
}

function isUnchanged({ name, now, wanted }: Difference, scan: Scan, target: Source): boolean | Promise<boolean> {
  if (isSubmodule(now) && isSubmodule(wanted)) return true;
  if (!now.file && !wanted.file) return sameBlob(now.entry, wanted.entry);
  if (!now.file || !wanted.file) return false;
  if (now.file.kind === 'file' && wanted.file.kind === 'file' && now.file.mode !== wanted.file.mode) return false;
  return sameContent(
    { content: now.file, file: scan.locate(name) },
    { content: wanted.file, file: target.locate(name) },
  );
}

/** The `.gitattributes` entries that will apply after the move. */
export function attributesAfter({ scan, differences }: Pick<MovePlan, 'scan' | 'differences'>): Entries {
  const attributes = attributeEntries(scan);
  for (const { name, wanted } of differences) {
    if (baseOf(name) !== attributesFile) continue;
    if (wanted.entry) attributes.set(name, wanted.entry);
    else attributes.delete(name);
  }
  return attributes;
}

/** Finds the files, ignored ones mostly, that are not part of the work but lie where incoming files must go. */
async function findObstacles({ scan, outgoing, incoming }: MovePlan) {
  const { root } = scan.checkout;
  const leaving = new Set(outgoing.map(({ name }) => name));
  // On a file system that ignores case, an outgoing file can answer to an incoming name.
  const folded = (name: Name) => nameToText(name).normalize().toLowerCase();
  let leavingFolded: Map<string, Name> | undefined;
  function leaves(name: Name): boolean {
    if (isWithin(leaving, name)) return true;
    leavingFolded ??= new Map(Array.from(leaving, (other) => [folded(other), other]));
    const twin = leavingFolded.get(folded(name));
    return twin !== undefined && isSameFile(fileAt(root, twin), fileAt(root, name));
  }

  const blocking = new Set<Name>();
  const sameName: Difference[] = [];
  const folders = new Map<Name, boolean>();
  function isFolderThatStays(folder: Name): boolean {
    if (!folders.has(folder)) {
      const stat = leaving.has(folder) ? undefined : lstat(fileAt(root, folder));
      if (stat && !stat.isDirectory() && !leaves(folder)) blocking.add(folder);
      folders.set(folder, stat?.isDirectory() ?? false);
    }
    return folders.get(folder) ?? false;
  }
  await inSlices(incoming, (difference) => {
    const { name, wanted } = difference;
    if (leaving.has(name) || ![...foldersAbove(name)].every(isFolderThatStays)) return;
    const stat = lstat(fileAt(root, name));
    if (!stat || leaves(name)) return;
    const wantsFolder = isSubmodule(wanted) || wanted.file?.kind === 'folder';
    if (!stat.isDirectory())
      return wantsFolder || !(stat.isFile() || stat.isSymbolicLink()) ? blocking.add(name) : sameName.push(difference);
    if (wantsFolder) return;
    for (const inner of walk(root, name)) {
      if (inner.kind !== 'folder' && !leaves(inner.name)) return blocking.add(inner.name);
    }
  });
  return { blocking, sameName };
}

/** An ignored file that equals the incoming one joins the checkout's work, so that it is back when the move is reversed. */
async function adoptOrRefuse(plan: MovePlan): Promise<void> {
  const { scan, target } = plan;
  const { blocking, sameName } = await findObstacles(plan);
  const tracked: Entries = new Map(
    sameName.flatMap(({ name, wanted }) => (!wanted.file && wanted.entry ? [[name, wanted.entry]] : [])),
  );
  for (const name of await modifiedAmong(scan.checkout, tracked)) blocking.add(name);
  for (const difference of sameName) {
    const { name, wanted } = difference;
    const there = versionAt(scan.locate(name));
    if (wanted.file && !(await sameContent(there, { content: wanted.file, file: target.locate(name) })))
      blocking.add(name);
    const file: WorkFile = { name, ...there.content, untracked: true, incidental: true };
    difference.now.file = file;
    scan.work.files.push(file);
    plan.outgoing.push(difference);
  }
  if (blocking.size > 0) throw wouldOverwrite(scan.checkout.root, [...blocking]);
}

export function wouldOverwrite(root: string, names: Name[]): CoppiceError {
  const files = names.map(nameToText);
  const message = `This would overwrite ignored files in ${root}: ${nameSome(files)}. Move or delete them first.`;
  return new CoppiceError('would_overwrite', message, { path: root, files });
}

/** A submodule's folder leaves whole, so everything in it must be kept elsewhere. */
function requireRemovable({ checkout, ignored, foreign, submodules }: Scan): void {
  const [left] = [...ignored, ...foreign];
  const cause = isInside(checkout.root, checkout.gitDir)
    ? 'this submodule holds its own Git folder. Run git submodule absorbgitdirs first.'
    : left &&
      `this submodule would have to go, and it holds the ignored file ${nameToText(left)}. Move or delete that first.`;
  if (cause) throw cannotCapture(checkout.root, cause);
  for (const inner of submodules.values()) requireRemovable(inner);
}

/** Names come from captures too, and those can come from another machine. */
function requireSafeName(root: string, { name, wanted }: Difference): void {
  const parts = name.split(process.platform === 'win32' ? /[/\\:]/ : '/');
  const isGitFolder = (part: string) => /^(\.git|git~1)[. ]*$/i.test(part);
  const reachesGit = wanted.entry ? parts.some(isGitFolder) : isGitFolder(parts[0] ?? '');
  if (reachesGit || parts.some((part) => part === '' || part === '.' || part === '..')) {
    throw cannotCapture(displayPath(root, name), 'its name leads out of the checkout.');
  }
}

/** Refuses with `would_overwrite` or `cannot_capture`. Capture the scan after this, since it can add to its work. */
export async function planMove(scan: Scan, target: Source): Promise<MovePlan> {
  const differences = await findDifferences(scan, target.work);
  const plan: MovePlan = { scan, target, differences, outgoing: [], incoming: [], shared: [], submodules: [] };
  const sparse = isSparse(scan);
  await inSlices(differences, async (difference) => {
    requireSafeName(scan.checkout.root, difference);
    const [isThere, isWanted] = [isPresent(difference.now, sparse), isPresent(difference.wanted, sparse)];
    if (isThere && isWanted && (await isUnchanged(difference, scan, target))) {
      if (difference.now.file) plan.shared.push(difference);
      return;
    }
    const submodule = scan.submodules.get(difference.name);
    if (submodule) requireRemovable(submodule);
    if (isThere) plan.outgoing.push(difference);
    if (isWanted) plan.incoming.push(difference);
  });
  await adoptOrRefuse(plan);
  plan.submodules = await planSubmodules(plan);
  return plan;
}
