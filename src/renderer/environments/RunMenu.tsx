import type { Thread } from '../../shared/model';

export function RunMenu(_props: { thread: Thread }) {
  return null;
}
