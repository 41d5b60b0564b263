import { parseRequest } from '../../../shared/contract';
import { CoppiceError, type ErrorData, fromErrorData } from '../../../shared/errors';
import { callHere } from '../../engine';
import { unattended } from '../../operation';
import type { Caller, Link } from '../link';

/** One of the two engines of a handoff. */
export interface End {
  /** Absent on this computer. */
  host?: string;
  call: Caller;
}

/** Checks each input as a host would, because much of it is passed on from one. */
export const here: End = {
  async call(name, input, operation) {
    parseRequest(name, input);
    return callHere(name, input, { ...unattended, ...operation });
  },
};

/** Says which machine the message is about. A path or a thread there is of no use to the window here. */
export function saidBy({ host }: Pick<End, 'host'>, error: ErrorData): ErrorData {
  if (!host) return error;
  const { code, message, output, files, path } = error;
  return { code, message: `On ${host}: ${message}`, output, files, ...(code === 'untrusted' && { path }) };
}

export const there = (host: string, link: Link): End => ({
  host,
  call: (name, input, operation) =>
    link.call(name, input, operation).catch((error) => {
      if (!(error instanceof CoppiceError) || /^(host_|cancelled)/.test(error.code)) throw error;
      throw fromErrorData(saidBy({ host }, { ...error.details, code: error.code, message: error.message }));
    }),
});
