import { ServerOff } from 'lucide-react';
import type { Thread } from '../../shared/model';
import { ActionButton } from '../actions/controls';
import { call } from '../engine/client';
import { useTask } from '../engine/hooks';
import { fromEngine, t } from '../i18n';
import { Banner } from '../ui';

/** Shows nothing while the thread's host answers. */
export function HostBanner({ thread: { id, host } }: { thread: Thread }) {
  const task = useTask();
  if (!host?.problem) return null;
  const retry = (
    <ActionButton
      subject={host.name}
      busy={task.busy}
      onClick={() => task.run((options) => call('host.refresh', { id }, options))}
    >
      {t('Try now')}
    </ActionButton>
  );
  return (
    <Banner tone="warning" icon={ServerOff} title={t('{{host}} is unreachable', { host: host.name })} actions={retry}>
      <p>{fromEngine(host.problem)}</p>
      <p>{t('A running turn goes on there. The conversation catches up when the connection is back.')}</p>
    </Banner>
  );
}
