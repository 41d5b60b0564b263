export const history = {};

export type HistoryEvent = never;
