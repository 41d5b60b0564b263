import { Trophy } from 'lucide-react';
import type { Race } from '../../shared/commands/race';
import { ActionButton } from '../actions/controls';
import { TitleBar } from '../app/PageFrame';
import { call } from '../engine/client';
import { useTask } from '../engine/hooks';
import { withScriptApproval } from '../environments/script-approval';
import { t } from '../i18n';
import { useRaces } from '../inbox/inbox';
import { chooseProject, openThread } from '../state/navigation';
import { useProjects, useWorkspace } from '../state/workspace';
import { confirm, EmptyState, ErrorNotice, Spinner, toast } from '../ui';
import { Contender } from './Contender';
import { openRaceDialog } from './open';

async function keep({ projectId, threadIds }: Race, threadId: string): Promise<void> {
  const { threads } = useWorkspace.getState();
  const question = {
    title: t('Stop and archive the others?'),
    description: t('Some are still running. Their work so far is kept, and Restore brings it back.'),
    action: t('Stop and archive'),
  };
  if (threadIds.some((id) => id !== threadId && threads.get(id)?.running) && !(await confirm(question))) return;
  await withScriptApproval(projectId, () => call('race.keep', { threadId }));
  openThread(threadId);
  toast(t('The others are archived. Settings can restore them.'));
}

/** Without an id, it shows the latest. */
export function ComparePage({ section }: { section?: string }) {
  const race = useRaces().find(({ id }) => id === (section ?? id));
  const project = chooseProject(useProjects());
  const task = useTask();
  return (
    <>
      <TitleBar ruled title={race?.title ?? t('Best of several')}>
        {task.busy && <Spinner label={t('Archiving')} />}
      </TitleBar>
      <ErrorNotice error={task.error} className="m-3" />
      {!race && !section && (
        <EmptyState
          icon={Trophy}
          title={t('Nothing to compare')}
          description={t('Give one prompt to several agents, then compare their changes here.')}
        >
          {project && !project.localOnlyReason && (
            <ActionButton subject={project.name} size="md" variant="primary" onClick={() => openRaceDialog(project)}>
              {t('Best of several')}
            </ActionButton>
          )}
        </EmptyState>
      )}
      {race && (
        <div className="flex min-h-0 flex-1 divide-x overflow-x-auto">
          {race.threadIds.map((id, index) => (
            <Contender
              key={id}
              threadId={id}
              number={index + 1}
              disabled={task.busy}
              onKeep={() => task.run(() => keep(race, id))}
            />
          ))}
        </div>
      )}
    </>
  );
}
