import { emit } from '../events';
import type { Checkout } from '../git/checkout';
import { indexPath } from '../git/index-file';
import { readSettings } from '../settings/store';
import { listFolder } from '../system/files';
import { readRange } from '../system/read-range';
import { worktreeRoot } from '../worktrees/register';
import { worktrees } from '../worktrees/store';

const filesWorthASpare = 2000;

/** Reads only the count in the index's header. */
export function deservesSpare(checkout: Checkout): boolean {
  const count = readRange(indexPath(checkout), 8, 12);
  return count.length === 4 && count.readUInt32BE() >= filesWorthASpare;
}

export const requestUpkeep = () => emit({ type: 'upkeep.due' });

/** Asks for a tidy only if it may have something to do, since on the command line it costs a process. */
export function requestUpkeepFor(local: Checkout): void {
  const { 'worktrees.keep': keep, 'worktrees.spare': spare } = readSettings();
  const overLimit = () => keep !== 'off' && Math.min(listFolder(worktreeRoot()).length, worktrees.ids().length) > keep;
  if ((spare && deservesSpare(local)) || overLimit()) requestUpkeep();
}
