export const transcript = {};

export type TranscriptEvent = never;
