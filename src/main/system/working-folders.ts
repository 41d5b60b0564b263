import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { inSlices } from './slices';

/** The current folder of every process that can be seen. Windows shows none, but refuses to rename such a folder. */
export async function workingFolders(): Promise<string[]> {
  if (process.platform === 'win32') return [];
  if (process.platform !== 'linux') {
    const listing = await new Promise<string>((resolve) =>
      execFile('lsof', ['-w', '-a', '-d', 'cwd', '-Fn'], { maxBuffer: 2 ** 26 }, (_error, stdout) => resolve(stdout)),
    );
    return listing.split('\n').flatMap((line) => (line.startsWith('n') ? line.slice(1) : []));
  }
  const folders: string[] = [];
  await inSlices(fs.readdirSync('/proc').filter(Number), (pid) => {
    try {
      folders.push(fs.readlinkSync(`/proc/${pid}/cwd`));
    } catch {
      // It has ended, or is another user's.
    }
  });
  return folders;
}
