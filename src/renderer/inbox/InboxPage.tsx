import { Archive, Check, Inbox } from 'lucide-react';
import type { AutomationRun } from '../../shared/commands/automation';
import { ActionButton, ActionIcon } from '../actions/controls';
import { PageFrame } from '../app/PageFrame';
import { RunRow } from '../automations/RunRow';
import { call } from '../engine/client';
import { t } from '../i18n';
import { RaceRow } from '../races/RaceRow';
import { useThread } from '../state/workspace';
import { archiveThread } from '../thread/actions';
import { EmptyState, SettingsSection } from '../ui';
import { ShowMore } from '../ui/ShowMore';
import { useInbox } from './inbox';
import { ApprovalRow, HandoffRow } from './requests';

const markSeen = (runs: AutomationRun[]) => call('automation.markSeen', { runIds: runs.map(({ id }) => id) });

function UnseenRun({ run }: { run: AutomationRun }) {
  const thread = useThread(run.threadId ?? '');
  return (
    <RunRow named run={run}>
      {thread && (
        <ActionIcon subject={run.name} icon={Archive} label={t('Archive')} onClick={() => archiveThread(thread)} />
      )}
      <ActionIcon subject={run.name} icon={Check} label={t('Mark as read')} onClick={() => markSeen([run])} />
    </RunRow>
  );
}

export function InboxPage() {
  const { approvals, requests, runs, races } = useInbox();
  const waiting = approvals.length + requests.length;
  return (
    <PageFrame title={t('Inbox')}>
      {waiting + runs.length + races.length === 0 && (
        <div className="pt-[16vh]">
          <EmptyState
            icon={Inbox}
            title={t('Nothing is waiting for you')}
            description={t('Approvals and the results of automations stay here until you have seen them.')}
          />
        </div>
      )}
      {waiting > 0 && (
        <SettingsSection title={t('Needs your approval')}>
          {approvals.map((thread) => (
            <ApprovalRow key={thread.id} thread={thread} />
          ))}
          {requests.map((request) => (
            <HandoffRow key={request.id} request={request} />
          ))}
        </SettingsSection>
      )}
      {races.length > 0 && (
        <SettingsSection title={t('Best of several')}>
          <ShowMore items={races}>{(race) => <RaceRow key={race.id} race={race} />}</ShowMore>
        </SettingsSection>
      )}
      {runs.length > 0 && (
        <SettingsSection
          title={t('Automation runs')}
          actions={
            <ActionButton subject={t('Automation runs')} variant="ghost" onClick={() => markSeen(runs)}>
              {t('Mark all as read')}
            </ActionButton>
          }
        >
          <ShowMore items={runs}>{(run) => <UnseenRun key={run.id} run={run} />}</ShowMore>
        </SettingsSection>
      )}
    </PageFrame>
  );
}
