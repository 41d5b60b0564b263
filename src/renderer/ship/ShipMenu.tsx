import type { Thread } from '../../shared/model';

export function ShipMenu(_props: { thread: Thread }) {
  return null;
}
