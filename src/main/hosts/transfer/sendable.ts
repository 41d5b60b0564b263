// Ignored files and credentials never leave the machine, even where a capture holds them.

import { staysInside } from '../../../shared/commands/peer';
import { CoppiceError } from '../../../shared/errors';
import { displayPath } from '../../capture/contents';
import type { Scan } from '../../capture/scan';
import { tiedToItsPath } from '../../capture/walk';
import type { Work } from '../../capture/work';
import { type Name, nulSeparated } from '../../git/names';
import { gitFields } from '../../git/run';

/** The work's untracked files that the checkout's rules ignore. */
export async function ignoredAmong(root: string, { files }: Work): Promise<Name[]> {
  // The prefix keeps a name that starts with a colon from being read as pathspec magic.
  const names = files.flatMap(({ name, kind, untracked }) => (untracked && kind !== 'folder' ? `./${name}` : []));
  if (names.length === 0) return [];
  const args = ['check-ignore', '--no-index', '-z', '--stdin'];
  return (await gitFields(root, args, { input: nulSeparated(names), expect: [1] })).map((name) => name.slice(2));
}

function cannotSend(root: string, name: Name, cause: string): CoppiceError {
  const path = displayPath(root, name);
  return new CoppiceError('cannot_capture', `${path} cannot go to another machine: ${cause}`, { path });
}

export async function requireSendable(
  { checkout, work, foreign, submodules }: Scan,
  leavesWhole: boolean,
): Promise<void> {
  const { root } = checkout;
  if (leavesWhole && foreign[0]) throw tiedToItsPath(displayPath(root, foreign[0]));
  const odd = work.files.find(({ name }) => !staysInside(name));
  if (odd) {
    const cause =
      'it is a Git repository of its own, whose settings may hold credentials, or is named like one. Ignore it, move it, or make it a submodule.';
    throw cannotSend(root, odd.name.replace(/\/\.git(\/.*)?$/s, ''), cause);
  }
  const [ignored] = await ignoredAmong(root, work);
  if (ignored)
    throw cannotSend(root, ignored, 'it is ignored now, but its removal from Git is only staged. Commit that first.');
  for (const inner of submodules.values()) await requireSendable(inner, leavesWhole);
}
