// A setup script expects a new worktree, and may copy a template over the `.env` that a restore has just brought back.
import fs from 'node:fs';
import { nameSome } from '../../shared/text';
import { readBasis } from '../capture/basis';
import { describe, passesLink, sameContent } from '../capture/contents';
import { findCapture, storeFiles } from '../capture/store';
import { namesIn } from '../capture/walk';
import type { Source, WorkFile } from '../capture/work';
import { findCheckout, openCheckout } from '../git/checkout';
import { baseOf, fileAt, nameToText, parentOf } from '../git/names';
import { newId } from '../storage/ids';
import { statePath } from '../storage/paths';
import { copyIntoPlace } from '../system/copy';
import { lstat } from '../system/files';
import { inSlices } from '../system/slices';

/** A setup script that has run in a worktree that was restored from a snapshot. */
interface SetupRun {
  root: string;
  localRoot: string;
  script: string;
  startedAt: number;
}

type Restored = SetupRun & { snapshot: Source };

async function findChanged({ root, snapshot, startedAt }: Restored): Promise<WorkFile[]> {
  const changed: WorkFile[] = [];
  await inSlices(snapshot.work.files, async (saved) => {
    const file = fileAt(root, saved.name);
    const content = saved.kind === 'file' && describe(file);
    if (!content || (content.kind === 'file' && content.ctimeMs < startedAt - 20)) return;
    if (!(await sameContent({ content, file }, { content: saved, file: snapshot.locate(saved.name) })))
      changed.push(saved);
  });
  return changed;
}

const largestSettings = 256 * 1024;

/** Empty for anything that is not a small text file. */
function settingsIn(file: Buffer): string {
  const stat = lstat(file);
  const text = stat?.isFile() && stat.size <= largestSettings ? fs.readFileSync(file, 'latin1') : '';
  return text.includes('\0') ? '' : text;
}

/**
 * Ignored settings that are now a link, that begin as Local's copy or a tracked file beside them does, or that are an
 * `.env` file which the script names. That leaves out what it generates or migrates, and what the user edits meanwhile.
 */
async function replacedByTemplates(
  { root, localRoot, script, snapshot }: Restored,
  files: WorkFile[],
): Promise<WorkFile[]> {
  const { index } = await readBasis(openCheckout(root));
  const replaced: WorkFile[] = [];
  await inSlices(files, (saved) => {
    const { name, untracked, incidental } = saved;
    const folder = parentOf(name);
    const isAmongTracked = !folder || !index.below(`${folder}/`).next().done;
    if (!untracked || !incidental || !isAmongTracked || passesLink(root, folder)) return;
    const [mine, now] = [settingsIn(snapshot.locate(name)), settingsIn(fileAt(root, name))];
    if (!mine || now.startsWith(mine)) return;
    const beside = namesIn(root, folder).flatMap((other) => (index.find(other) ? fileAt(root, other) : []));
    const templates = [fileAt(localRoot, name), ...beside].map(settingsIn).filter(Boolean);
    const isNamed = baseOf(name).startsWith('.env') && script.includes(baseOf(name));
    if (isNamed || lstat(fileAt(root, name))?.isSymbolicLink() || templates.some((text) => now.startsWith(text)))
      replaced.push(saved);
  });
  return replaced;
}

/** Gives the folder that then has the script's versions. */
async function putBack({ root, snapshot }: Restored, files: WorkFile[]): Promise<string> {
  const folder = statePath('replaced', `setup-${newId()}`);
  const current = files.map(
    ({ name }): WorkFile => ({ name, ...(describe(fileAt(root, name)) ?? { kind: 'absent' }) }),
  );
  await storeFiles(current, (name) => fileAt(root, name), folder, { isLeaving: () => true });
  await inSlices(files, ({ name }) => copyIntoPlace(snapshot.locate(name), fileAt(root, name)));
  return folder;
}

const named = (files: Iterable<WorkFile>) => nameSome(Array.from(files, ({ name }) => nameToText(name)));

/** Gives what to tell the user. */
export async function mendAfterSetup(run: SetupRun, snapshotId: string): Promise<string[]> {
  const snapshot = findCapture(snapshotId);
  if (!snapshot || !findCheckout(run.root)) return [];
  const restored = { ...run, snapshot };
  const changed = await findChanged(restored);
  const settings = new Set(changed.length > 0 ? await replacedByTemplates(restored, changed) : []);
  const others = changed.filter((file) => !settings.has(file));
  const warnings: string[] = [];
  if (settings.size > 0) {
    const folder = await putBack(restored, [...settings]);
    warnings.push(
      `The setup script rewrote ${named(settings)}, so yours was put back. The script's version is in ${folder}.`,
    );
  }
  if (others.length > 0)
    warnings.push(`The setup script changed ${named(others)}. The restored version is in ${snapshot.locate('')}.`);
  return warnings;
}
