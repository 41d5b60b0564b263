import { Copy, Ellipsis, FolderOpen, MessageSquare, SquarePen, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SnapshotRow, WorktreeRow } from '../../shared/commands/worktree';
import { formatBytes } from '../../shared/text';
import { copyPath, reveal, revealLabel } from '../actions/desktop';
import { call } from '../engine/client';
import { useQuery, useTask } from '../engine/hooks';
import { withScriptApproval } from '../environments/script-approval';
import { formatAgo, formatPath, formatPosition, titleOf } from '../format';
import { t, tn } from '../i18n';
import { navigate, openThread } from '../state/navigation';
import { useProject, useThread, useWorkspace } from '../state/workspace';
import { attempt, Badge, Button, IconButton, Menu, MenuItem, MenuSeparator, Tooltip } from '../ui';
import { withSlowToast } from '../ui/slow-toast';
import { deleteSnapshot, removeWorktree } from './actions';
import { useMeasure } from './use-measure';
import { describeKept, nameRemoval } from './wording';

/** The title of the first thread, archived or not, and how many more there are. */
function useThreadTitle([first, ...more]: string[]): string | undefined {
  const known = useThread(first ?? '');
  const read = useQuery('thread.get', first && !known ? { id: first } : null).data;
  const thread = known ?? read;
  return thread && (more.length > 0 ? `${titleOf(thread)} +${more.length}` : titleOf(thread));
}

interface LineProps {
  title: string;
  detail: string;
  /** What is measured and shown in the file manager. Null if it is gone. */
  folder: string | null;
  time: number | null;
  threadId: string | undefined;
  status: ReactNode;
  button?: ReactNode;
  /** Further items for its menu. */
  children: ReactNode;
}

function Line({ title, detail, folder, time, threadId, status, button, children }: LineProps) {
  const measure = useMeasure(folder);
  const changes = measure?.changes;
  return (
    <div data-testid="worktree-row" className="flex h-13 items-center gap-3 pr-2 pl-3.5">
      <div className="min-w-0 flex-1">
        <div className="truncate font-medium">{title}</div>
        <div className="truncate text-xs text-faint select-text" title={detail}>
          {detail}
        </div>
      </div>
      <div className="w-22 shrink-0 text-right text-xs text-muted tabular-nums">
        <div>{measure ? formatBytes(measure.bytes) : measure === undefined && '…'}</div>
        {typeof changes === 'number' && (
          <div className="text-faint">
            {changes > 0 ? tn('{{count}} change', '{{count}} changes', changes) : t('No changes')}
          </div>
        )}
      </div>
      <div className="flex w-28 shrink-0 flex-col items-end text-xs text-faint">
        {status}
        {time !== null && formatAgo(time)}
      </div>
      {button}
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label={t('Actions for {{name}}', { name: title })} />}>
        {threadId && (
          <MenuItem icon={MessageSquare} onClick={() => openThread(threadId)}>
            {t('Open thread')}
          </MenuItem>
        )}
        {folder && (
          <>
            <MenuItem icon={FolderOpen} onClick={() => reveal(folder)}>
              {revealLabel()}
            </MenuItem>
            <MenuItem icon={Copy} onClick={() => copyPath(folder)}>
              {t('Copy path')}
            </MenuItem>
          </>
        )}
        {children}
      </Menu>
    </div>
  );
}

const lastPart = (path: string) => path.split(/[\\/]/).at(-1) ?? path;

export function WorktreeLine({ row }: { row: WorktreeRow }) {
  const { path, kind, missing, projectId, threadIds } = row;
  const [threadId] = threadIds;
  const threadTitle = useThreadTitle(threadIds);
  const own = useWorkspace(({ projects }) => projects.find(({ root }) => root === path));
  const { tone, text } = describeKept(row);
  const startHere = () =>
    navigate(own ? { page: 'new', projectId: own.id } : { page: 'new', projectId, worktreePath: path });
  const usable = !missing && kind !== 'spare';
  const open = threadId && !own ? () => openThread(threadId) : usable && startHere;
  return (
    <Line
      title={kind === 'spare' ? t('Spare') : (own?.name ?? threadTitle ?? lastPart(path))}
      detail={`${formatPosition(row)} · ${formatPath(path)}`}
      folder={missing ? null : path}
      time={row.lastUsedAt}
      threadId={threadId}
      status={
        <Tooltip label={row.keptText}>
          <span className="flex">
            <Badge tone={tone}>{text}</Badge>
          </span>
        </Tooltip>
      }
      button={
        <span className="flex w-16 justify-end">
          {open && (
            <Button size="sm" onClick={open}>
              {t('Open')}
            </Button>
          )}
        </span>
      }
    >
      {usable && (
        <MenuItem icon={SquarePen} onClick={startHere}>
          {t('New thread here')}
        </MenuItem>
      )}
      {kind !== 'manual' && kind !== 'codex' && (
        <>
          <MenuSeparator />
          <MenuItem
            danger
            icon={Trash2}
            onClick={() => (kind === 'spare' ? call('worktree.remove', { path }) : removeWorktree(path))}
          >
            {kind === 'spare' ? t('Remove spare') : t('Remove worktree…')}
          </MenuItem>
        </>
      )}
    </Line>
  );
}

export function SnapshotLine({ row }: { row: SnapshotRow }) {
  const { id, projectId } = row;
  const title = useThreadTitle(row.threadIds) ?? lastPart(row.path);
  const project = useProject(projectId);
  const task = useTask();
  const restore = () =>
    withSlowToast(t('Restoring “{{title}}”', { title }), (options) =>
      withScriptApproval(
        projectId,
        () => call('worktree.restoreSnapshot', { id }, options),
        () => call('worktree.restoreSnapshot', { id, noSetup: true }, options),
      ),
    );
  return (
    <Line
      title={title}
      detail={[project?.name, formatPosition(row)].filter(Boolean).join(' · ')}
      folder={row.folder}
      time={row.createdAt}
      threadId={row.threadIds[0]}
      status={<Badge>{nameRemoval(row.reason)}</Badge>}
      button={
        <span className="flex w-16 justify-end">
          <Button size="sm" disabled={task.busy} onClick={() => task.run(() => attempt(restore))}>
            {t('Restore')}
          </Button>
        </span>
      }
    >
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onClick={() => deleteSnapshot(id)}>
        {t('Delete snapshot…')}
      </MenuItem>
    </Line>
  );
}
