import type { Thread } from '../../shared/model';
import { call } from '../engine/client';
import { useQuery, useTask } from '../engine/hooks';
import { t, tn } from '../i18n';
import { Button, Dialog, Steps, toast } from '../ui';
import { openHandoff } from './actions';
import { Blocker } from './Blocker';
import { FileList } from './FileList';

export function ApplyDialog({ thread, onClose }: { thread: Thread; onClose(): void }) {
  const { id } = thread;
  const preview = useQuery('handoff.apply', { id, dryRun: true });
  const task = useTask();
  const files = preview.data?.files;
  const error = preview.error ?? task.error;
  const cancel = task.busy ? task.cancel : onClose;

  const apply = () =>
    task.run(async (options) => {
      const { files } = await call('handoff.apply', { id }, options);
      onClose();
      toast(tn('Applied {{count}} file to Local.', 'Applied {{count}} files to Local.', files.length));
    });
  const retry = () => {
    task.reset();
    preview.refresh();
  };
  const handOff = () => {
    onClose();
    openHandoff(thread);
  };

  return (
    <Dialog
      size="md"
      title={t('Apply to Local')}
      description={t(
        'Merges what this thread changed into your files, uncommitted. Local keeps its branch, and the thread stays where it is.',
      )}
      onClose={cancel}
      onSubmit={apply}
      footer={
        <>
          <Button onClick={cancel}>{t('Cancel')}</Button>
          {error?.code === 'conflict' && <Button onClick={handOff}>{t('Hand off instead')}</Button>}
          <Button type="submit" variant="primary" busy={task.busy} disabled={!files?.length}>
            {t('Apply')}
          </Button>
        </>
      }
    >
      {preview.loading && <Steps steps={[t('Comparing with Local')]} log="" />}
      {files?.length === 0 && <p>{t('Local already has everything that this thread changed.')}</p>}
      {files && files.length > 0 && <FileList files={files.map((path) => ({ path }))} count={files.length} />}
      {task.busy && <Steps steps={task.steps} log={task.log} />}
      <Blocker thread={thread} error={error} onRetry={retry} onLeave={onClose} />
    </Dialog>
  );
}
