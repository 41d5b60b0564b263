export const terminal = {};

export type TerminalEvent = never;
