import { noteFor, stays } from '../capture/checkout-notes';
import type { Checkout } from '../git/checkout';
import { baseOf, fileAt, type Name, nulSeparated } from '../git/names';
import { gitFields } from '../git/run';
import type { Transaction } from '../journal/transaction';
import { lstat } from '../system/files';
import type { MovePlan } from './plan';

/** Notes which of these ignored paths no rule covers now, so that no later move takes them for untracked work. */
export async function noteExposed(transaction: Transaction, checkout: Checkout, ignored: Name[]): Promise<void> {
  const note = noteFor(checkout);
  const earlier = stays.find(note.id)?.names ?? [];
  const names = [...new Set([...earlier, ...ignored])].filter((name) => lstat(fileAt(checkout.root, name)));
  if (names.length + earlier.length === 0) return;
  // The prefix keeps a name that starts with a colon from being read as pathspec magic.
  const input = nulSeparated(names.map((name) => `./${name}`));
  const covered = new Set(
    await gitFields(checkout.root, ['check-ignore', '--no-index', '-z', '--stdin'], { input, expect: [1] }),
  );
  const exposed = names.filter((name) => !covered.has(`./${name}`));
  if (exposed.length > 0) transaction.onCommit({ do: 'write', store: 'stays', record: { ...note, names: exposed } });
  else if (earlier.length > 0) transaction.onCommit({ do: 'remove', store: 'stays', id: note.id });
}

export async function keepIgnoredInPlace(transaction: Transaction, { scan, outgoing, incoming }: MovePlan) {
  const moved = new Set([...outgoing, ...incoming].map(({ name }) => name));
  if (![...moved].some((name) => baseOf(name) === '.gitignore')) return;
  await noteExposed(
    transaction,
    scan.checkout,
    scan.ignored.filter((name) => !moved.has(name)),
  );
}
