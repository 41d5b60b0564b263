export type ErrorCode =
  | 'usage'
  | 'not_a_repository'
  | 'no_commits'
  | 'unknown_ref'
  | 'unknown_thread'
  | 'not_found'
  | 'name_taken'
  | 'invalid_branch'
  | 'invalid_config'
  | 'branch_exists'
  | 'branch_locked'
  | 'destination_dirty'
  | 'local_occupied'
  | 'checkout_busy'
  | 'operation_in_progress'
  | 'would_overwrite'
  | 'conflict'
  | 'cannot_capture'
  | 'worktree_unavailable'
  | 'project_missing'
  | 'untrusted'
  | 'setup_failed'
  | 'turn_failed'
  | 'agent_unavailable'
  | 'push_rejected'
  | 'host_unreachable'
  | 'host_incompatible'
  | 'project_mismatch'
  | 'limit_exceeded'
  | 'damaged_record'
  | 'cancelled'
  | 'git_failed'
  | 'file_system'
  | 'internal';

/** What a front end needs to offer the way out. */
export interface ErrorDetails {
  /** Git's or a script's own output. */
  output?: string;
  /** The checkout or file that is in the way. */
  path?: string;
  /** The thread that is in the way, or the one that was kept after a failure. */
  threadId?: string;
  files?: string[];
}

export interface ErrorData extends ErrorDetails {
  code: ErrorCode;
  message: string;
}

export class CoppiceError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));

const fileSystemAdvice: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space and try again.',
  EDQUOT: 'The disk quota is used up. Free some space and try again.',
  EROFS: 'The folder is on a read-only file system.',
  EACCES: 'Permission was denied. Check that the file and its folder are readable and writable.',
  EPERM: 'Permission was denied. Check that the file and its folder are readable and writable.',
  EBUSY: 'Another program holds the file. Close it and try again.',
};

export function toErrorData(error: unknown): ErrorData {
  if (error instanceof CoppiceError) return { code: error.code, message: error.message, ...error.details };
  if (!(error instanceof Error)) return { code: 'internal', message: String(error) };
  if (error.name === 'AbortError') return { code: 'cancelled', message: 'Cancelled.' };
  if ('syscall' in error && 'code' in error) {
    const advice = fileSystemAdvice[String(error.code)];
    return { code: 'file_system', message: advice ? `${advice} (${error.message})` : error.message };
  }
  return { code: 'internal', message: error.message, output: error.stack };
}

export const fromErrorData = ({ code, message, ...details }: ErrorData) => new CoppiceError(code, message, details);
