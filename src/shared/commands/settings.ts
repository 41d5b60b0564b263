import * as z from 'zod/mini';
import { returning } from '../command';
import type { Settings } from '../settings';

export const settings = {
  get: returning<Settings>().from({}),
  set: returning<Settings>().from({ key: z.string(), value: z.unknown() }),
};

export type SettingsEvent = { type: 'settings.changed' };
