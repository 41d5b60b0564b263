export const host = {};

export type HostEvent = never;
