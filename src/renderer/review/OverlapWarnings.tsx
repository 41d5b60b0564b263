import type { Thread } from '../../shared/model';

export function OverlapWarnings(_props: { thread: Thread }) {
  return null;
}
