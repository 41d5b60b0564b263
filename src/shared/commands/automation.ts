export const automation = {};

export type AutomationEvent = never;
