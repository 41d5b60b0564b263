export const turn = {};

export type TurnEvent = never;
