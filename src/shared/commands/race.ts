export const race = {};

export type RaceEvent = never;
