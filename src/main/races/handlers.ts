import type { Handlers } from '../operation';

export const handlers: Handlers<'race'> = {};
