import { CoppiceError } from '../../shared/errors';
import { nameSome } from '../../shared/text';
import { emit } from '../events';
import { operationInProgress } from '../git/checkout';
import { nameToText } from '../git/names';
import { requirePosition } from '../git/refs';
import { withRepositoryLock } from '../journal/repository-lock';
import type { Operation } from '../operation';
import { actOnFiles } from '../review/act';
import { uncommittedChanges } from '../review/changes';
import { type Place, requireCheckout } from '../threads/place';
import { gitAsUser } from './as-user';

export async function commit(place: Place, message: string, all: boolean, operation: Operation) {
  const checkout = requireCheckout(place);
  if (!message.trim()) throw new CoppiceError('usage', 'Write a commit message.');
  const { staged, unstaged } = await uncommittedChanges(checkout);
  const files = unstaged.filter((change) => change.conflicted).map((change) => nameToText(change.name));
  if (files.length > 0) {
    const advice = `Resolve the conflicts in ${nameSome(files)} and stage those files, then commit.`;
    throw new CoppiceError('operation_in_progress', advice, { files });
  }
  // Fails on a missing identity before anything has been staged.
  await gitAsUser(place, ['var', 'GIT_AUTHOR_IDENT'], { ...operation, progress() {} });
  let hookOutput = '';
  const progress: Operation['progress'] = (update) => {
    if ('log' in update) hookOutput = (hookOutput + update.log).slice(-20_000);
    operation.progress(update);
  };
  try {
    if (all) await withRepositoryLock(checkout.repository, () => actOnFiles(checkout, 'stage'), operation.signal);
    const ready = all ? (await uncommittedChanges(checkout)).staged : staged;
    if (ready.length === 0 && operationInProgress(checkout) !== 'merge') {
      throw new CoppiceError(
        'usage',
        all ? 'There is nothing to commit.' : 'Nothing is staged. Stage some changes first.',
      );
    }
    operation.progress({ step: 'Committing' });
    await gitAsUser(
      place,
      ['commit', '--quiet', '--cleanup=whitespace', '--file=-'],
      { ...operation, progress },
      message,
    );
  } finally {
    emit({ type: 'review.changed', root: checkout.root });
  }
  return { commit: (await requirePosition(checkout)).head, hookOutput };
}
