import type { Thread } from '../../shared/model';

export function OpenMenu(_props: { thread: Thread }) {
  return null;
}
