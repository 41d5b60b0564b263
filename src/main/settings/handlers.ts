import type { Handlers } from '../operation';

export const handlers = {} as Handlers<'settings'>;
