export const agent = {};

export type AgentEvent = never;
