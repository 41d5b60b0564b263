export const tool = {};

export type ToolEvent = never;
