// The Inbox's rows that ask for a decision.
import { ArrowLeftRight, Hand, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HandoffRequest } from '../../shared/commands/tool';
import type { Thread } from '../../shared/model';
import { call } from '../engine/client';
import { useQuery, useTask } from '../engine/hooks';
import { formatPosition, titleOf } from '../format';
import { openHandoff } from '../handoff/actions';
import { t, tn } from '../i18n';
import { openThread } from '../state/navigation';
import { useThread } from '../state/workspace';
import { Button, ErrorNotice } from '../ui';

interface RowProps {
  icon: LucideIcon;
  urgent?: boolean;
  title: string;
  detail: ReactNode;
  children: ReactNode;
}

export const InboxRow = ({ icon: Icon, urgent, title, detail, children }: RowProps) => (
  <div className="flex min-h-12 items-center gap-3 px-3.5 py-2">
    <Icon className={urgent ? 'text-warning' : 'text-muted'} />
    <div className="min-w-0 flex-1">
      <p className="truncate font-medium">{title}</p>
      <p className="line-clamp-3 text-xs wrap-anywhere text-muted">{detail}</p>
    </div>
    <div className="flex shrink-0 gap-1.5">{children}</div>
  </div>
);

/** It is answered in its thread, where the whole command or change can be read. */
export function ApprovalRow({ thread }: { thread: Thread }) {
  const { data } = useQuery(
    'transcript.read',
    { threadId: thread.id, count: 1 },
    { scope: String(thread.updatedAt), keepPrevious: true },
  );
  const approval = data?.live.find((item) => item.kind === 'approval');
  const what = approval?.title.slice(0, 300) ?? '';
  const detail =
    approval &&
    {
      command: t('Asks to run: {{what}}', { what }),
      edit: t('Asks to change: {{what}}', { what }),
      tool: t('Asks to use: {{what}}', { what }),
      trust: t('Asks whether you trust {{what}}', { what }),
    }[approval.subject];
  return (
    <InboxRow urgent icon={Hand} title={titleOf(thread)} detail={detail ?? t('Needs your approval.')}>
      <Button onClick={() => openThread(thread.id)}>{t('Review')}</Button>
    </InboxRow>
  );
}

export function HandoffRow({ request: { id, threadId, to, branch, state, error } }: { request: HandoffRequest }) {
  const thread = useThread(threadId);
  const scope = `${state} ${thread?.running}`;
  const { data: plan } = useQuery('handoff.plan', { id: threadId, to, branch }, { scope, keepPrevious: true });
  const task = useTask();
  if (!thread) return null;
  const answer = (allow: boolean) => () => task.run(() => call('tool.answer', { id, allow }));
  const title = titleOf(thread);
  const effect =
    plan &&
    tn(
      '{{count}} changed file moves. Local goes from {{now}} to {{after}}.',
      '{{count}} changed files move. Local goes from {{now}} to {{after}}.',
      plan.moves.count,
      {
        now: formatPosition((to === 'local' ? plan.to : plan.from).now ?? plan.to.after),
        after: formatPosition((to === 'local' ? plan.to : plan.from).after),
      },
    );
  const blocker = plan?.blocker?.code === 'checkout_busy' ? error : (plan?.blocker ?? error);
  return (
    <div>
      <InboxRow
        urgent={state !== 'approved'}
        icon={ArrowLeftRight}
        title={
          to === 'local'
            ? t('An agent asks to hand “{{title}}” to Local', { title })
            : t('An agent asks to hand “{{title}}” to a worktree', { title })
        }
        detail={state === 'approved' ? t('Allowed. It moves when its turn has ended.') : (blocker?.message ?? effect)}
      >
        <Button disabled={task.busy} onClick={answer(false)}>
          {state === 'approved' ? t('Cancel') : t('Decline')}
        </Button>
        {state !== 'approved' && (
          <Button variant="primary" busy={task.busy} onClick={blocker ? () => openHandoff(thread) : answer(true)}>
            {blocker ? t('Hand off…') : t('Allow')}
          </Button>
        )}
      </InboxRow>
      <ErrorNotice error={task.error} className="mx-3.5 mb-2" />
    </div>
  );
}
