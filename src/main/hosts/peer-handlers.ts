import type { Handlers } from '../operation';
import { whenAborted } from '../system/waiting';
import { threads } from '../threads/store';
import { appendNotice } from '../transcripts/store';
import { acceptTrust, matchProjects } from './projects';
import { describeArrival } from './transfer/arrival';
import { readChunk, writeChunk } from './transfer/chunks';
import { hasCommits, offerCommits, threadContains } from './transfer/commits';
import { conclude } from './transfer/conclude';
import { describeDeparture, freeze } from './transfer/departure';
import { land } from './transfer/land';
import { pack } from './transfer/pack';
import { expectParcel, outcomeOf } from './transfer/ticket';

export const handlers: Handlers<'peer'> = {
  async watch(_input, { signal }) {
    const stop = (await import('../watch/state')).watchState();
    await whenAborted(signal);
    stop();
  },
  match: matchProjects,
  trust: acceptTrust,
  note: ({ threadId, text }) => appendNotice(threads.get(threadId).id, 'warning', text),

  departure: describeDeparture,
  contains: threadContains,
  freeze,
  offer: offerCommits,
  pack,
  readChunk,
  conclude,

  arrival: describeArrival,
  has: hasCommits,
  expect: expectParcel,
  writeChunk,
  land,
  outcome: outcomeOf,
};
