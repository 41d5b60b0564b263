// There is no daemon, so a command that leaves slow work behind starts a `coppice tidy` of its own.
import { spawn } from 'node:child_process';
import { subscribe } from '../main/events';
import { home } from '../main/storage/paths';
import { ownCommand } from '../main/tools/self';

let isTidying = false;

export function markTidying(): void {
  isTidying = true;
}

function startTidy(): void {
  // These mark an agent's or a worktree's processes, which Coppice ends along with them.
  const { COPPICE_AGENT_THREAD: _agent, COPPICE_WORKTREE_ID: _worktree, ...env } = process.env;
  const own = ownCommand('tidy', '--background');
  const options = { cwd: home(), env: { ...env, ...own.env }, detached: true, windowsHide: true };
  const child = spawn(own.command, own.args, { ...options, stdio: 'ignore' });
  // The next command asks again.
  child.on('error', () => {}).unref();
}

export function tidyInBackgroundWhenDue(): void {
  let timer: NodeJS.Timeout | undefined;
  subscribe((event) => {
    if (event.type !== 'upkeep.due' || isTidying || timer) return;
    // A short command starts it on the way out, so that the two do not compete. A long one does not make it wait.
    const start = () => {
      clearTimeout(timer);
      timer = undefined;
      process.off('beforeExit', start);
      startTidy();
    };
    timer = setTimeout(start, 500).unref();
    process.once('beforeExit', start);
  });
}
