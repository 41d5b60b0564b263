export const checkout = {};

export type CheckoutEvent = never;
