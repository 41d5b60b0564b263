import type { Thread } from '../../shared/model';

export function ForkMenuItems(_props: { thread: Thread }) {
  return null;
}
