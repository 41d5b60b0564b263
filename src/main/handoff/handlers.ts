import type { Handlers } from '../operation';
import { threads } from '../threads/store';
import { viewThread } from '../threads/view';
import { planHandoff } from './plan';
import { handOff } from './run';

export const handlers: Handlers<'handoff'> = {
  plan: (request, { signal }) => planHandoff(request, signal),
  run: async (request, operation) => viewThread(await handOff(request, operation)),
  async apply({ id, dryRun = false }, operation) {
    const applied = await (await import('./apply')).applyToLocal(id, dryRun, operation);
    return { thread: await viewThread(threads.get(id)), ...applied };
  },
  setAsides: async () => (await import('./put-back')).listSetAsides(),
  putBack: async ({ id, branch }, operation) => (await import('./put-back')).putBack(id, branch, operation),
  discardSetAside: async ({ id }) => (await import('./put-back')).discardSetAside(id),
};
