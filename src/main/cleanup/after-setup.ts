import { nameSome } from '../../shared/text';
import { describe, sameContent } from '../capture/contents';
import type { Source } from '../capture/work';
import { beginSetup, setupStopped } from '../environments/setup';
import { fileAt, type Name, nameToText } from '../git/names';
import { inSlices } from '../system/slices';
import { appendNotice } from '../transcripts/store';
import type { Job } from './restoring';

async function findOverwritten(threadId: string, root: string, { work, locate }: Source): Promise<string[]> {
  const restoredAt = Date.now();
  await setupStopped(threadId);
  const changed: Name[] = [];
  await inSlices(work.files, async (saved) => {
    const file = fileAt(root, saved.name);
    const content = saved.kind === 'file' && describe(file);
    if (!content || (content.kind === 'file' && content.ctimeMs < restoredAt - 20)) return;
    if (!(await sameContent({ content, file }, { content: saved, file: locate(saved.name) }))) changed.push(saved.name);
  });
  return changed.map(nameToText);
}

/**
 * The script may copy a template over the `.env` that has just come back. It may as well be migrating a database, so
 * its result stands, and the thread says where the restored files are.
 */
export function setUpRestored(threadId: string, { record, restored, operation }: Job): void {
  beginSetup(threadId);
  if (!restored) return;
  const report = (files: string[]) => {
    if (files.length === 0) return;
    const warning = `The setup script changed ${nameSome(files)}. The restored version is in ${restored.locate('')}.`;
    appendNotice(threadId, 'warning', warning);
    operation.progress({ log: `${warning}\n` });
  };
  // The snapshot or the worktree may be gone by then, and there is nothing left to say.
  findOverwritten(threadId, record.path, restored)
    .then(report)
    .catch(() => {});
}
