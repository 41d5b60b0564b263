import type { Thread } from '../../shared/model';

export function Conversation(_props: { thread: Thread }) {
  return null;
}
