// The window's only way to the engine and the desktop.
import type { Bridge, DesktopInput, DesktopName, DesktopOutput, Intent, Reply } from '../../shared/bridge';
import type { CommandName, EngineEvent, Input, Output } from '../../shared/contract';
import { CoppiceError, fromErrorData } from '../../shared/errors';
import type { Progress } from '../../shared/model';

const bridge = (window as unknown as { coppice: Bridge }).coppice;

export const { boot, pathOf } = bridge;
export const isMac = boot.platform === 'darwin';

export interface CallOptions {
  signal?: AbortSignal;
  progress?(progress: Progress): void;
}

const progressListeners = new Map<number, CallOptions['progress']>();
const eventListeners = new Set<(event: EngineEvent) => void>();
const intentListeners = new Set<(intent: Intent) => void>();
// After a reload, a late answer to the earlier page must match no call of this one.
let lastCallId = Date.now() * 1000;

bridge.listen((messages) => {
  for (const message of messages) {
    if ('event' in message) for (const listener of eventListeners) listener(message.event);
    else if ('intent' in message) for (const listener of intentListeners) listener(message.intent);
    else progressListeners.get(message.callId)?.(message.progress);
  }
});

function unwrap<T>(reply: Reply): T {
  if ('error' in reply) throw fromErrorData(reply.error);
  return reply.value as T;
}

/** Rejects with a CoppiceError. A cancelled call settles once the engine has tidied up. */
export async function call<Name extends CommandName>(
  name: Name,
  input: Input<Name>,
  { signal, progress }: CallOptions = {},
): Promise<Output<Name>> {
  if (signal?.aborted) throw new CoppiceError('cancelled', 'Cancelled.');
  const callId = ++lastCallId;
  const cancel = () => bridge.cancel(callId);
  signal?.addEventListener('abort', cancel);
  progressListeners.set(callId, progress);
  try {
    return unwrap(JSON.parse(await bridge.call(callId, name, input)));
  } finally {
    signal?.removeEventListener('abort', cancel);
    progressListeners.delete(callId);
  }
}

export const desktop = async <Name extends DesktopName>(name: Name, input: DesktopInput<Name>) =>
  unwrap<DesktopOutput<Name>>(await bridge.desktop(name, input));

const listening =
  <Listener>(listeners: Set<Listener>) =>
  (listener: Listener) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };

export const subscribe = listening(eventListeners);
export const onIntent = listening(intentListeners);
