import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { coalesce } from '../../shared/coalesce';
import type { CommandName, EngineEvent, Input, Output } from '../../shared/contract';
import { type ErrorData, toErrorData } from '../../shared/errors';
import type { Progress } from '../../shared/model';
import { type CallOptions, call, subscribe } from './client';

export function useEngineEvents(listener: (event: EngineEvent) => void): void {
  const latest = useEffectEvent(listener);
  useEffect(() => subscribe((event) => latest(event)), []);
}

interface QueryOptions {
  refreshOn?(event: EngineEvent): boolean;
  /** For what is also changed outside the app, which sends no event. */
  refreshOnFocus?: boolean;
  /** Keeps the last data while another input loads, as a search does. */
  keepPrevious?: boolean;
  /** Something besides the input that the answer depends on. */
  scope?: string | null;
}

/** Reads now, and again when the input changes or on an event. A null input reads nothing. */
export function useQuery<Name extends CommandName>(name: Name, input: Input<Name> | null, options: QueryOptions = {}) {
  const key = JSON.stringify([name, input, options.scope]);
  const [result, setResult] = useState<{ key: string; data?: Output<Name>; error?: ErrorData }>();
  const { refreshOnFocus } = options;
  const reader = useRef<() => Promise<void>>(undefined);

  useEffect(() => {
    const [name, input]: [Name, Input<Name> | null] = JSON.parse(key);
    if (input === null) return;
    const controller = new AbortController();
    const { signal } = controller;
    reader.current = coalesce(async () => {
      const outcome = await call(name, input, { signal }).then(
        (data) => ({ data }),
        (error) => ({ error: toErrorData(error) }),
      );
      if (!signal.aborted) setResult({ key, ...outcome });
    });
    if (refreshOnFocus) window.addEventListener('focus', reader.current, { signal });
    void reader.current();
    return () => controller.abort();
  }, [key, refreshOnFocus]);

  const refresh = useCallback(() => void reader.current?.(), []);
  useEngineEvents((event) => options.refreshOn?.(event) && refresh());
  const current = result?.key === key ? result : undefined;
  return {
    data: (options.keepPrevious ? result : current)?.data,
    error: current?.error,
    loading: input !== null && !current,
    refresh,
  };
}

export interface Activity {
  steps: string[];
  log: string;
}

export const noActivity: Activity = { steps: [], log: '' };

export const withProgress = ({ steps, log }: Activity, progress: Progress): Activity =>
  'step' in progress ? { steps: [...steps, progress.step], log } : { steps, log: (log + progress.log).slice(-20_000) };

/**
 * Something that the user set going: `task.run((options) => call('handoff.run', input, options))`.
 * A failure lands in `error`, and Cancel is not one.
 */
export function useTask() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<ErrorData | null>(null);
  const [activity, setActivity] = useState(noActivity);
  const controller = useRef<AbortController>(null);

  async function run(action: (options: Required<CallOptions>) => Promise<unknown>): Promise<void> {
    if (controller.current) return;
    controller.current = new AbortController();
    setBusy(true);
    setError(null);
    setActivity(noActivity);
    try {
      const progress = (progress: Progress) => setActivity((before) => withProgress(before, progress));
      await action({ signal: controller.current.signal, progress });
    } catch (thrown) {
      const failure = toErrorData(thrown);
      if (failure.code !== 'cancelled') setError(failure);
    } finally {
      controller.current = null;
      setBusy(false);
    }
  }

  return { run, busy, error, ...activity, cancel: () => controller.current?.abort(), reset: () => setError(null) };
}

export type Task = ReturnType<typeof useTask>;
