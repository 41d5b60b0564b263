export const environment = {};

export type EnvironmentEvent = never;
