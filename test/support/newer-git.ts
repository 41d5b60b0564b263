// The suite runs on the Git that is installed, which may be the oldest that Coppice supports.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { cache } from '../../scripts/electron-runtime.mjs';

const wanted = '2.55';

/** A PATH with a recent Git: the installed one, or else conda-forge's. Null if there is no micromamba to fetch that. */
export function pathWithNewerGit(): string | null {
  const [installed] = /\d+\.\d+/.exec(execFileSync('git', ['--version']).toString());
  if (installed.localeCompare(wanted, 'en', { numeric: true }) >= 0) return process.env.PATH;
  const prefix = path.join(cache, `git-${wanted}`);
  // Only Git goes on the PATH, not the programs that it brings along. The link is made last, so it marks a whole copy.
  const own = path.join(prefix, 'only-git');
  if (!fs.existsSync(path.join(own, 'git'))) {
    if (!which.sync('micromamba', { nothrow: true })) return null;
    fs.rmSync(prefix, { recursive: true, force: true });
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, `git>=${wanted}`]);
    fs.mkdirSync(own);
    fs.symlinkSync('../bin/git', path.join(own, 'git'));
  }
  return [own, process.env.PATH].join(path.delimiter);
}
