import type { ComponentProps, KeyboardEvent } from 'react';
import type { Task } from '../engine/hooks';
import { LiveLog } from '../environments/LiveLog';
import { t } from '../i18n';
import { Button, Dialog, ErrorNotice } from '../ui';

interface TaskDialogProps extends ComponentProps<typeof Dialog> {
  task: Task;
  /** The label of the button that only closes it. */
  dismiss?: string;
}

/** A dialog around a Git command, with its output as it arrives. Closing it cancels the command. */
export function TaskDialog({ task, dismiss = t('Cancel'), footer, onClose, children, ...dialog }: TaskDialogProps) {
  const close = () => (task.busy ? task.cancel() : onClose());
  const buttons = (
    <>
      <Button onClick={close}>{dismiss}</Button>
      {footer}
    </>
  );
  return (
    <Dialog size="md" {...dialog} footer={buttons} onClose={close}>
      {children}
      <ErrorNotice error={task.error && { ...task.error, output: undefined }} />
      <LiveLog label={t('Output')} log={task.error?.output?.slice(-20_000) ?? task.log} />
    </Dialog>
  );
}

export function submitOnModEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey) || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
