// An app started from the Dock or a launcher lacks the PATH and keys that the user's shell profile sets.
import { setTimeout as delay } from 'node:timers/promises';

const limitMs = 5000;
const ofThatShell = /^(_|PWD|OLDPWD|SHLVL|COPPICE_HOME|ELECTRON_\w+|DISABLE_AUTO_UPDATE|ZSH_TMUX_\w+)$/;

let loaded: Promise<unknown> = Promise.resolve();

async function merge(): Promise<void> {
  const { shellEnv } = await import('shell-env');
  for (const [name, value] of Object.entries(await shellEnv())) {
    if (!ofThatShell.test(name)) process.env[name] = value;
  }
}

export function loadShellEnvironment(): void {
  // Started from a terminal, it has that environment already, with whatever was activated there since.
  if (process.platform === 'win32' || process.env.TERM) return;
  loaded = Promise.race([merge().catch(console.error), delay(limitMs, null, { ref: false })]);
}

/** Resolves when programs can be started with the user's environment, or when the shell has taken too long. */
export const shellEnvironment = () => loaded;
