import { Trophy } from 'lucide-react';
import { ActionButton } from '../actions/controls';
import { t } from '../i18n';
import { useInbox } from '../inbox/inbox';
import { Banner } from '../ui';
import { openRace } from './open';

/** Leads back to the comparison, until one is kept. */
export function RaceBanner({ threadId }: { threadId: string }) {
  const race = useInbox().races.find(({ threadIds }) => threadIds.includes(threadId));
  if (!race) return null;
  return (
    <Banner
      icon={Trophy}
      actions={
        <ActionButton subject={race.title} onClick={() => openRace(race.id)}>
          {t('Compare')}
        </ActionButton>
      }
    >
      {t('This is one of {{all}} threads that got the same prompt.', { all: race.threadIds.length })}
    </Banner>
  );
}
