import type { Thread } from '../../shared/model';

export function SetupPanel(_props: { thread: Thread }) {
  return null;
}
