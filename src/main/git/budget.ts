// One budget for Git processes. Background work gets a small share, and the user's actions go first.
import { AsyncLocalStorage } from 'node:async_hooks';

const limit = 8;
const backgroundLimit = 2;

const priority = new AsyncLocalStorage<'background'>();
const waiting = { user: [] as (() => void)[], background: [] as (() => void)[] };
const running = { user: 0, background: 0 };

/** Git processes that `action` starts wait behind the user's own and run at low priority. */
export const inBackground = <T>(action: () => T): T => priority.run('background', action);

export const isBackground = () => priority.getStore() === 'background';

function admit(): void {
  while (running.user + running.background < limit) {
    const lane = waiting.user.length > 0 ? 'user' : 'background';
    const next = lane === 'background' && running.background >= backgroundLimit ? undefined : waiting[lane].shift();
    if (!next) return;
    running[lane]++;
    next();
  }
}

export async function withinBudget<T>(action: () => Promise<T>): Promise<T> {
  const lane = isBackground() ? 'background' : 'user';
  await new Promise<void>((start) => {
    waiting[lane].push(start);
    admit();
  });
  try {
    return await action();
  } finally {
    running[lane]--;
    admit();
  }
}
