import { currentBranch, operationInProgress } from '../git/checkout';
import { readConfig } from '../git/config';
import type { Handlers } from '../operation';
import { uncommittedChanges } from '../review/changes';
import { placeOfTarget, requireCheckout } from '../threads/place';
import { commit } from './commit';
import { draftPullRequest, openPullRequest } from './pull-request';
import { push, pushRemote } from './push';

export const handlers: Handlers<'ship'> = {
  async status({ threadId }, { signal }) {
    const checkout = requireCheckout(placeOfTarget({ threadId }));
    const [branch, config, { staged, unstaged }] = await Promise.all([
      currentBranch(checkout),
      readConfig(checkout.root),
      uncommittedChanges(checkout, signal),
    ]);
    const counts = { staged: staged.length, unstaged: unstaged.length };
    return { branch, ...counts, operation: await operationInProgress(checkout), remote: pushRemote(config, branch) };
  },
  commit: ({ threadId, message, all }, operation) => commit(placeOfTarget({ threadId }), message, all, operation),
  push: ({ threadId }, operation) => push(placeOfTarget({ threadId }), operation),
  draftPullRequest: ({ threadId }) => draftPullRequest(threadId),
  pullRequest: openPullRequest,
};
