import { Trophy } from 'lucide-react';
import type { Race } from '../../shared/commands/race';
import { ActionButton } from '../actions/controls';
import { t } from '../i18n';
import { InboxRow } from '../inbox/InboxRow';
import { useWorkspace } from '../state/workspace';
import { openRace } from './open';

export function RaceRow({ race: { id, title, threadIds } }: { race: Race }) {
  const done = useWorkspace(({ threads }) => threadIds.filter((threadId) => !threads.get(threadId)?.running).length);
  return (
    <InboxRow
      icon={Trophy}
      title={title}
      detail={t('{{done}} of {{all}} have finished.', { done, all: threadIds.length })}
    >
      <ActionButton subject={title} onClick={() => openRace(id)}>
        {t('Compare')}
      </ActionButton>
    </InboxRow>
  );
}
