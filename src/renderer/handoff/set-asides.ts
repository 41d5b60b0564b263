import type { SetAside } from '../../shared/commands/handoff';

/** While a thread visits a Local that had no work, only the earlier branch is noted, and that returns by itself. */
export const needsAttention = ({ work, visitorId }: SetAside) => work.count > 0 || visitorId === null;
