import { ArchiveRestore, Ellipsis, GitBranchPlus, Trash2 } from 'lucide-react';
import type { SetAside } from '../../shared/commands/handoff';
import { reveal, revealLabel } from '../actions/desktop';
import { useActions } from '../actions/registry';
import { call } from '../engine/client';
import { useTask } from '../engine/hooks';
import { formatAgo, formatPath, formatPosition } from '../format';
import { t, tn } from '../i18n';
import { useThread, useWorkspace } from '../state/workspace';
import { attempt, Banner, Button, confirm, Dialog, ErrorNotice, IconButton, Menu, MenuItem, showDialog } from '../ui';
import { NameDialog } from '../ui/NameDialog';
import { withSlowToast } from '../ui/slow-toast';
import { openHandoff } from './actions';
import { FileList } from './FileList';
import { needsAttention } from './set-asides';

const view = ({ from, path, createdAt, folder, work }: SetAside) =>
  showDialog((close) => (
    <Dialog
      size="md"
      title={t('Set aside from {{branch}}', { branch: formatPosition(from) })}
      description={t('Taken from {{path}} {{when}}, and kept as plain files.', {
        path: formatPath(path),
        when: formatAgo(createdAt),
      })}
      onClose={close}
      footer={
        <>
          <Button onClick={() => attempt(() => reveal(folder))}>{revealLabel()}</Button>
          <Button variant="primary" data-autofocus onClick={close}>
            {t('Done')}
          </Button>
        </>
      }
    >
      <FileList {...work} />
    </Dialog>
  ));

const putBackOnBranch = ({ id, from }: SetAside) =>
  showDialog((close) => (
    <NameDialog
      title={t('Put back on a new branch')}
      description={t('The branch starts at the commit that the work was made on, so nothing can conflict.')}
      label={t('Branch name')}
      initial={`${from.branch ?? 'work'}-set-aside`}
      action={t('Put back')}
      onSubmit={(branch, options) => call('handoff.putBack', { id, branch }, options)}
      onClose={close}
    />
  ));

async function discard({ id, work }: SetAside): Promise<void> {
  const question = {
    title: t('Discard the work that was set aside?'),
    description: tn(
      '{{count}} uncommitted change is deleted for good.',
      '{{count}} uncommitted changes are deleted for good.',
      work.count,
    ),
    action: t('Discard'),
    danger: true,
  };
  if (work.count === 0 || (await confirm(question))) await call('handoff.discardSetAside', { id });
}

function SetAsideBanner({ setAside }: { setAside: SetAside }) {
  const { id, work, problem, visitorId } = setAside;
  const visitor = useThread(visitorId ?? '');
  const task = useTask();
  const branch = formatPosition(setAside.from);
  // While the thread is still in Local, handing it back is what puts the work back.
  const putBack = () =>
    visitor
      ? openHandoff(visitor)
      : task.run(() =>
          withSlowToast(t('Putting the work back'), (options) => call('handoff.putBack', { id }, options)),
        );
  useActions([
    {
      id: `set-aside.${id}`,
      title: t('Put back the work from {{branch}}', { branch }),
      icon: ArchiveRestore,
      run: putBack,
    },
    work.count > 0 && {
      id: `set-aside.view.${id}`,
      title: t('View the work set aside from {{branch}}', { branch }),
      icon: ArchiveRestore,
      run: () => view(setAside),
    },
  ]);
  const conflicts = !visitor && (problem !== null || task.error?.code === 'conflict');

  const actions = (
    <>
      {work.count > 0 && (
        <Button size="sm" variant="ghost" onClick={() => view(setAside)}>
          {t('View')}
        </Button>
      )}
      {conflicts && (
        <Button size="sm" icon={GitBranchPlus} onClick={() => putBackOnBranch(setAside)}>
          {t('Put back on a new branch')}
        </Button>
      )}
      <Button size="sm" busy={task.busy} onClick={putBack}>
        {t('Put back')}
      </Button>
      <Menu align="end" trigger={<IconButton size="sm" icon={Ellipsis} label={t('More for the work set aside')} />}>
        <MenuItem danger icon={Trash2} onClick={() => discard(setAside)}>
          {work.count > 0 ? t('Discard…') : t('Dismiss')}
        </MenuItem>
      </Menu>
    </>
  );
  const title =
    work.count > 0
      ? tn(
          '{{count}} change from {{branch}} is set aside',
          '{{count}} changes from {{branch}} are set aside',
          work.count,
          { branch },
        )
      : t('Local was on {{branch}} before the handoff', { branch });
  return (
    <>
      <Banner tone="warning" icon={ArchiveRestore} title={title} actions={actions}>
        {problem ?? (visitor && t('The work returns when the thread leaves Local.'))}
      </Banner>
      <ErrorNotice error={task.error} />
    </>
  );
}

export function SetAsideBanners({ projectId }: { projectId: string }) {
  return useWorkspace(({ setAsides }) => setAsides)
    .filter((setAside) => setAside.projectId === projectId && needsAttention(setAside))
    .map((setAside) => <SetAsideBanner key={setAside.id} setAside={setAside} />);
}
