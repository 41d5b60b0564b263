export const ship = {};

export type ShipEvent = never;
