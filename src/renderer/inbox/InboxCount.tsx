import { Badge } from '../ui';
import { useInbox } from './inbox';

export function InboxCount() {
  const { count, asking } = useInbox();
  return count > 0 && <Badge tone={asking > 0 ? 'warning' : 'accent'}>{count.toLocaleString()}</Badge>;
}
