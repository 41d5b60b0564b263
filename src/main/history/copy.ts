// Copies a conversation into a thread that is not stored yet.
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { listFolder, makePrivateFolder } from '../system/files';
import { inSlices } from '../system/slices';
import { attachmentPath } from '../transcripts/attachments';
import { conversationPath, transcriptFile } from '../transcripts/store';
import { turnsOf } from '../turns/records';

/** Takes the first `size` bytes of the transcript and the first `turns` turns, whose checkpoints are then shared. */
export async function copyConversation(from: string, to: string, size: number, turns: number): Promise<void> {
  makePrivateFolder(attachmentPath(to));
  makePrivateFolder(conversationPath(to, 'turns'));
  if (size) {
    const source = fs.createReadStream(transcriptFile(from), { end: size - 1 });
    await pipeline(source, fs.createWriteStream(transcriptFile(to), { mode: 0o600 }));
  }
  for (const name of listFolder(attachmentPath(from))) {
    await fs.promises.copyFile(attachmentPath(from, name), attachmentPath(to, name), fs.constants.COPYFILE_FICLONE);
  }
  const copied = turnsOf(from)
    .ids()
    .filter((id) => Number(id) <= turns);
  await inSlices(copied, (id) =>
    fs.copyFileSync(conversationPath(from, 'turns', `${id}.json`), conversationPath(to, 'turns', `${id}.json`)),
  );
}
