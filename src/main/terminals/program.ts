import { setTimeout as sleep } from 'node:timers/promises';
import type { IPty } from '@lydell/node-pty';
import { placeEnvironment } from '../environments/variables';
import { endProcessTree } from '../system/processes';
import { shellInvocation, userShell } from '../system/shell';
import type { Place } from '../threads/place';

export interface Size {
  columns: number;
  rows: number;
}

/** The user's shell in a place, either interactive or running one command line. */
export async function startProgram(place: Place, commandLine: string | null, size: Size) {
  const [{ spawn }, env] = await Promise.all([import('@lydell/node-pty'), placeEnvironment(place)]);
  const interactive = { file: userShell(), args: process.platform === 'darwin' ? ['-l'] : [] };
  const { file, args } = commandLine === null ? interactive : shellInvocation(commandLine);
  const cwd = (commandLine !== null && env.CODEX_WORKTREE_PATH) || place.cwd;
  return spawn(file, args, {
    name: 'xterm-256color',
    cols: size.columns,
    rows: size.rows,
    cwd,
    env: { ...env, COLORTERM: 'truecolor', TERM_PROGRAM: 'Coppice' },
  });
}

const hangUpAfterMs = 100;

export async function endProgram(pty: IPty): Promise<void> {
  pty.resume();
  const ended = endProcessTree(pty.pid);
  // An interactive shell ignores the request to end, but leaves at a hang-up, once its children have been found.
  const hasEnded = await Promise.race([ended.then(() => true), sleep(hangUpAfterMs, false)]);
  if (!hasEnded || process.platform === 'win32') pty.kill();
  await ended;
}
