import { Laptop, Server } from 'lucide-react';
import { hasCode } from '../../shared/errors';
import type { Thread } from '../../shared/model';
import type { Action } from '../actions/registry';
import { call } from '../engine/client';
import { handoffTitle, openHandoff } from '../handoff/actions';
import { t } from '../i18n';
import { confirm, showDialog } from '../ui';
import { deferred } from '../ui/deferred';
import { useHosts } from './hosts';

const AddHostDialog = deferred(() => import('./AddHostDialog'), 'AddHostDialog');

export const openAddHost = (name = '') => showDialog((close) => <AddHostDialog initial={name} onClose={close} />);
export async function removeHost(name: string): Promise<void> {
  try {
    await call('host.remove', { name });
  } catch (error) {
    if (!hasCode(error, 'checkout_busy')) throw error;
    const agreed = await confirm({
      title: t('{{host}} still has threads', { host: name }),
      description: t(
        'Hand them back first to keep what they did there. If you remove the host now, they come back as they were when they left.',
      ),
      action: t('Remove anyway'),
      danger: true,
    });
    if (agreed) await call('host.remove', { name, force: true });
  }
}

/** Hand off to each host that the thread is not on, and from a host to Local. */
export function useHostActions(thread: Thread, disabled?: boolean): Action[] {
  const toHosts = (useHosts().data ?? []).map(({ name: host }) => ({
    id: `thread.handoff.${host}`,
    title: `${handoffTitle(thread, { to: 'worktree', host })}…`,
    icon: Server,
    disabled: disabled || thread.host?.name === host,
    run: () => openHandoff(thread, { to: 'worktree', host }),
  }));
  const toLocal = {
    id: 'thread.handoff-local',
    title: `${handoffTitle(thread, { to: 'local' })}…`,
    icon: Laptop,
    disabled: disabled || !thread.host,
    run: () => openHandoff(thread, { to: 'local' }),
  };
  return [toLocal, ...toHosts];
}
