export const editor = {};

export type EditorEvent = never;
