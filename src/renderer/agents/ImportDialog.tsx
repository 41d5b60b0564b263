import { useState } from 'react';
import { call } from '../engine/client';
import { useQuery, useTask } from '../engine/hooks';
import { formatAgo, titleOf } from '../format';
import { t, tn } from '../i18n';
import { openThread } from '../state/navigation';
import { storeThreads, useWorkspace } from '../state/workspace';
import { Badge, Button, Checkbox, Dialog, ErrorNotice, Select, Spinner, Steps, showDialog } from '../ui';

const mostShown = 200;

function ImportDialog({ initial, onClose }: { initial: string; onClose(): void }) {
  const projects = useWorkspace((workspace) => workspace.projects);
  const [projectId, setProjectId] = useState(initial);
  const { data, error, loading } = useQuery('history.importable', { projectId });
  const [left, setLeft] = useState<string[]>([]);
  const task = useTask();
  const found = data?.slice(0, mostShown) ?? [];
  const all = found.map(({ id }) => id);
  const ids = all.filter((id) => !left.includes(id));
  const cancel = task.busy ? task.cancel : onClose;
  const submit = () =>
    task.run(async (options) => {
      const imported = await call('history.import', { projectId, ids }, options);
      storeThreads(imported);
      onClose();
      if (imported[0]) openThread(imported[0].id);
    });
  return (
    <Dialog
      size="md"
      title={t('Import Codex threads')}
      description={t('The originals stay as they are. Coppice never removes a worktree that Codex made.')}
      onClose={cancel}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={cancel}>{t('Cancel')}</Button>
          <Button type="submit" variant="primary" busy={task.busy} disabled={!ids.length}>
            {tn('Import {{count}} thread', 'Import {{count}} threads', ids.length)}
          </Button>
        </>
      }
    >
      <div className="flex items-center justify-between">
        <Select
          label={t('Project')}
          value={projectId}
          options={projects.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={setProjectId}
        />
        {found.length > 1 && (
          <Checkbox label={t('All')} checked={ids.length === all.length} onChange={(on) => setLeft(on ? [] : all)} />
        )}
      </div>
      {loading && <Spinner label={t('Looking for threads')} className="mx-auto my-4 text-faint" />}
      {data?.length === 0 && (
        <p className="py-4 text-center text-muted">{t('Codex has no other threads in this project.')}</p>
      )}
      <ul className="max-h-72 divide-y overflow-y-auto rounded-lg border empty:hidden">
        {found.map((thread) => (
          <li key={thread.id} className="flex h-9 items-center gap-2 px-3">
            <Checkbox
              label={titleOf(thread)}
              checked={!left.includes(thread.id)}
              onChange={(on) => setLeft(on ? left.filter((id) => id !== thread.id) : [...left, thread.id])}
            />
            {thread.worktreePath && <Badge>{t('Worktree')}</Badge>}
            <span className="ml-auto shrink-0 text-xs text-faint">{formatAgo(thread.updatedAt)}</span>
          </li>
        ))}
      </ul>
      {task.busy && <Steps steps={task.steps.slice(-1)} log="" />}
      <ErrorNotice error={error ?? task.error} />
    </Dialog>
  );
}

export const openImport = (projectId: string) =>
  showDialog((close) => <ImportDialog initial={projectId} onClose={close} />);
