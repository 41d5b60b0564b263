// A setup script expects a new worktree, and may copy a template over the `.env` that a restore has just brought back.
import fs from 'node:fs';
import { toErrorData } from '../../shared/errors';
import { nameSome } from '../../shared/text';
import { readBasis } from '../capture/basis';
import { describe, passesLink, sameContent } from '../capture/contents';
import { storeFiles } from '../capture/store';
import type { Source, WorkFile } from '../capture/work';
import { openCheckout } from '../git/checkout';
import { fileAt, nameToText, parentOf } from '../git/names';
import { newId } from '../storage/ids';
import { statePath } from '../storage/paths';
import { copyIntoPlace } from '../system/copy';
import { lstat } from '../system/files';
import { inSlices } from '../system/slices';
import type { Job } from './restoring';

const largestSettings = 1024 * 1024;

async function findChanged(root: string, { work, locate }: Source, since: number): Promise<WorkFile[]> {
  const changed: WorkFile[] = [];
  await inSlices(work.files, async (saved) => {
    const file = fileAt(root, saved.name);
    const content = saved.kind === 'file' && describe(file);
    if (!content || (content.kind === 'file' && content.ctimeMs < since)) return;
    if (!(await sameContent({ content, file }, { content: saved, file: locate(saved.name) }))) changed.push(saved);
  });
  return changed;
}

const isBinary = (file: Buffer) =>
  lstat(file)?.isFile() && (fs.statSync(file).size > largestSettings || fs.readFileSync(file).includes(0));

/** Ignored text among tracked files. A database that the script migrates, and its build output, are not settings. */
async function settingsAmong(root: string, restored: Source, files: WorkFile[]): Promise<WorkFile[]> {
  const { index } = await readBasis(openCheckout(root));
  return files.filter(({ name, untracked, incidental }) => {
    const [folder, file] = [parentOf(name), fileAt(root, name)];
    if (!untracked || !incidental || passesLink(root, folder) || lstat(file)?.isDirectory()) return false;
    const isAmongTracked = !folder || !index.below(`${folder}/`).next().done;
    return isAmongTracked && !isBinary(file) && !isBinary(restored.locate(name));
  });
}

/** Gives the folder that then has the script's versions. */
async function putBack(root: string, restored: Source, files: WorkFile[]): Promise<string> {
  const folder = statePath('replaced', `setup-${newId()}`);
  const current = files.map(
    ({ name }): WorkFile => ({ name, ...(describe(fileAt(root, name)) ?? { kind: 'absent' }) }),
  );
  await storeFiles(current, (name) => fileAt(root, name), folder, { isLeaving: () => true });
  await inSlices(files, ({ name }) => copyIntoPlace(restored.locate(name), fileAt(root, name)));
  return folder;
}

async function mend(root: string, restored: Source, since: number, warn: (text: string) => void): Promise<void> {
  const changed = await findChanged(root, restored, since);
  if (changed.length === 0) return;
  const settings = new Set(await settingsAmong(root, restored, changed));
  const others = changed.filter((file) => !settings.has(file));
  const named = (files: Iterable<WorkFile>) => nameSome(Array.from(files, ({ name }) => nameToText(name)));
  if (settings.size > 0) {
    const folder = await putBack(root, restored, [...settings]);
    warn(`The setup script rewrote ${named(settings)}, so yours was put back. The script's version is in ${folder}.`);
  }
  if (others.length > 0)
    warn(`The setup script changed ${named(others)}. The restored version is in ${restored.locate('')}.`);
}

/** Call it before the script starts, and its result once the script has ended. */
export function watchRestored({ record, restored, operation }: Job, onWarning?: (text: string) => void) {
  const since = Date.now() - 20;
  function warn(text: string): void {
    onWarning?.(text);
    operation.progress({ log: `${text}\n` });
  }
  // The snapshot or the worktree may be gone by then, which is no failure of the script.
  return async () =>
    restored && mend(record.path, restored, since, warn).catch((error) => warn(toErrorData(error).message));
}
