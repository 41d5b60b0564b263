import type { Thread } from '../../shared/model';

export function TerminalPane(_props: { thread: Thread }) {
  return null;
}
