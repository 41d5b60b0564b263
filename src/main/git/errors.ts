import { CoppiceError } from '../../shared/errors';

/** The one error for a Git command that failed, however it was run. */
export function gitFailure(command: string, output: string): CoppiceError {
  const details = { output: output.trim() };
  const lock = /Unable to create '(.+\.lock)': File exists/.exec(output)?.[1];
  if (lock) return lockedBy(lock, details.output);
  if (output.includes('cannot lock references')) {
    const message =
      'Another Git process has locked the refs. Wait for it to finish, or if none is running, delete reftable/tables.list.lock in the Git folder.';
    return new CoppiceError('checkout_busy', message, details);
  }
  const extension = /unknown repository extensions? found:\s+(\S+)/.exec(output)?.[1];
  if (extension) {
    const message = `This repository uses ${extension}, which needs a newer Git than the one on the PATH.`;
    return new CoppiceError('git_failed', message, details);
  }
  if (/No space left on device|Out of diskspace|couldn't (write|close)|unable to write/i.test(output)) {
    return new CoppiceError('file_system', 'The disk is full. Free some space and try again.', details);
  }
  const reason = /^(?:fatal|error): (.+)$/m.exec(output)?.[1] ?? details.output.split('\n').at(-1);
  return new CoppiceError(
    'git_failed',
    `git ${command} failed${reason ? `: ${reason}` : ' without a message.'}`,
    details,
  );
}

export const lockedBy = (lockFile: string, output?: string) =>
  new CoppiceError(
    'checkout_busy',
    `Another Git process holds ${lockFile}. Wait for it to finish, or delete that file if none is running.`,
    { path: lockFile, output },
  );

export const unfinishedOperation = (root: string, operation: string) =>
  new CoppiceError('operation_in_progress', `A ${operation} is in progress in ${root}. Finish or abort it first.`, {
    path: root,
  });
