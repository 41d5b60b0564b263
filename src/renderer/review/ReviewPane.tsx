import type { Thread } from '../../shared/model';

export function ReviewPane(_props: { thread: Thread }) {
  return null;
}
