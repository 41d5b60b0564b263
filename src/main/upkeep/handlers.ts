import type { Handlers } from '../operation';

export const handlers: Handlers<'upkeep'> = {
  tidy: async (_input, operation) => (await import('./tidy')).tidy(operation),
  problems: async () => (await import('./problems')).findProblems(),
  doctor: async () => (await import('./doctor')).doctor(),
};
