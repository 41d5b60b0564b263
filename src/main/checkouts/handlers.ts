import type { Handlers } from '../operation';
import { placeOfTarget, requireCheckout } from '../threads/place';
import { fetchRemotes, searchBranches } from './branches';
import { readStatus } from './status';

export const handlers: Handlers<'checkout'> = {
  status({ target }) {
    const { checkout } = placeOfTarget(target);
    return checkout && readStatus(checkout);
  },
  branches: ({ target, query }) => searchBranches(requireCheckout(placeOfTarget(target)), query ?? ''),
  fetch: ({ target }, operation) => fetchRemotes(requireCheckout(placeOfTarget(target)), operation),
  async watch({ target }, { signal }) {
    const { watchCheckout } = await import('../watch/checkout');
    await watchCheckout(requireCheckout(placeOfTarget(target)), target, signal);
  },
};
