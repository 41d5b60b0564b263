export const review = {};

export type ReviewEvent = never;
