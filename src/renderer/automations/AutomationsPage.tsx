import clsx from 'clsx';
import { CalendarClock, ChevronRight, Ellipsis, Pause, Pencil, Play, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Automation, AutomationRun } from '../../shared/commands/automation';
import { CoppiceError } from '../../shared/errors';
import { useActions } from '../actions/registry';
import { PageFrame } from '../app/PageFrame';
import { call } from '../engine/client';
import { useQuery } from '../engine/hooks';
import { withScriptApproval } from '../environments/script-approval';
import { t } from '../i18n';
import { useRuns } from '../inbox/inbox';
import { recall } from '../state/remembered';
import { useProject, useWorkspace } from '../state/workspace';
import {
  Badge,
  Button,
  confirm,
  EmptyState,
  ErrorNotice,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  showDialog,
  showError,
} from '../ui';
import { NoRows, ShowMore } from '../ui/ShowMore';
import { AutomationDialog } from './AutomationDialog';
import { RunRow } from './RunRow';
import { describeSchedule, formatWhen } from './wording';

const edit = (projectId: string, saved?: Automation) =>
  showDialog((close) => <AutomationDialog projectId={projectId} saved={saved} onClose={close} />);

/** A run that got as far as a thread shows its failure in the history and the Inbox. */
const runNow = ({ id, projectId }: Automation) =>
  withScriptApproval(projectId, () => call('automation.run', { id })).catch(
    (error) => (error instanceof CoppiceError && error.details.threadId) || showError(error),
  );

async function remove({ id, name }: Automation): Promise<void> {
  const question = { title: t('Delete “{{name}}”?', { name }), description: t('Its runs so far stay, as threads.') };
  if (await confirm({ ...question, action: t('Delete'), danger: true })) await call('automation.remove', { id });
}

function NextRun({ automation: { paused, problem, nextRunAt } }: { automation: Automation }) {
  if (paused) return <Badge tone="warning">{t('Paused')}</Badge>;
  if (nextRunAt === null)
    return <Badge tone={problem ? 'danger' : 'neutral'}>{problem ? t('Invalid schedule') : t('No more runs')}</Badge>;
  return <span className="shrink-0 text-xs text-muted">{t('Next: {{times}}', { times: formatWhen(nextRunAt) })}</span>;
}

function AutomationCard({ automation, runs }: { automation: Automation; runs: AutomationRun[] }) {
  const { id, name, paused, projectId } = automation;
  const [open, setOpen] = useState(false);
  const project = useProject(projectId);
  const running = runs[0]?.state === 'running';
  const place = automation.location === 'local' ? t('Local') : t('Worktree');
  return (
    <section aria-label={name} className="overflow-hidden rounded-lg border">
      <div className="flex items-center gap-2 py-2.5 pr-2.5 pl-3.5">
        <button
          type="button"
          aria-expanded={open}
          className="flex min-w-0 flex-1 items-center gap-3 rounded-sm text-left"
          onClick={() => setOpen(!open)}
        >
          <ChevronRight className={clsx('text-faint', open && 'rotate-90')} />
          <span className="min-w-0">
            <span className="block truncate font-medium">{name}</span>
            <span className="line-clamp-2 text-xs wrap-anywhere text-faint">
              {[project?.name ?? t('Removed project'), place, describeSchedule(automation.rrule)].join(' · ')}
            </span>
          </span>
        </button>
        {runs[0]?.state === 'failed' && <Badge tone="danger">{t('Last run failed')}</Badge>}
        <NextRun automation={automation} />
        <Button
          className="ml-1.5"
          icon={Play}
          busy={running}
          onClick={() => {
            setOpen(true);
            void runNow(automation);
          }}
        >
          {running ? t('Running') : t('Run now')}
        </Button>
        <Menu align="end" trigger={<IconButton icon={Ellipsis} label={t('Actions for {{name}}', { name })} />}>
          <MenuItem icon={Pencil} onClick={() => edit(projectId, automation)}>
            {t('Edit…')}
          </MenuItem>
          <MenuItem icon={paused ? Play : Pause} onClick={() => call('automation.pause', { id, paused: !paused })}>
            {paused ? t('Resume') : t('Pause')}
          </MenuItem>
          <MenuSeparator />
          <MenuItem danger icon={Trash2} onClick={() => remove(automation)}>
            {t('Delete…')}
          </MenuItem>
        </Menu>
      </div>
      {open && (
        <div className="divide-y border-t">
          <div className="bg-sunken py-2.5 pr-3.5 pl-10.5">
            <p className="line-clamp-4 wrap-anywhere whitespace-pre-wrap text-muted select-text">
              {automation.problem ?? automation.prompt}
            </p>
          </div>
          <ShowMore items={runs}>{(run) => <RunRow key={run.id} run={run} />}</ShowMore>
          {runs.length === 0 && <NoRows>{t('It has not run yet.')}</NoRows>}
        </div>
      )}
    </section>
  );
}

export function AutomationsPage() {
  const { data, error } = useQuery('automation.list', {}, { refreshOn: ({ type }) => type === 'automations.changed' });
  const runs = Map.groupBy(useRuns(), (run) => run.automationId);
  const projects = useWorkspace((workspace) => workspace.projects);
  const project = projects.find(({ id }) => id === recall('project', '')) ?? projects[0];
  const about = t('Prompts that run on a schedule while Coppice is open. Results wait in the Inbox.');
  useActions([
    project && { id: 'automation.new', title: t('New automation'), icon: Plus, run: () => edit(project.id) },
  ]);
  const add = (
    <Button variant="primary" icon={Plus} disabled={!project} onClick={() => project && edit(project.id)}>
      {t('New automation')}
    </Button>
  );
  return (
    <PageFrame title={t('Automations')}>
      <ErrorNotice error={error} />
      {data?.length === 0 && (
        <div className="pt-[16vh]">
          <EmptyState
            icon={CalendarClock}
            title={t('No automations yet')}
            description={project ? about : t('Add a project first.')}
          >
            {add}
          </EmptyState>
        </div>
      )}
      {!!data?.length && (
        <div className="flex flex-col gap-3">
          <div className="mb-3 flex items-center justify-between gap-6 text-muted">
            {about}
            {add}
          </div>
          {data.map((automation) => (
            <AutomationCard key={automation.id} automation={automation} runs={runs.get(automation.id) ?? []} />
          ))}
        </div>
      )}
    </PageFrame>
  );
}
