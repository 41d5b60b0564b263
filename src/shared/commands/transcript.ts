export const transcript = {};

export type TranscriptEvent = { type: 'transcript.changed'; threadId: string };
