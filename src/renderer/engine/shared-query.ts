import { useEffect } from 'react';
import { create } from 'zustand';
import { coalesce } from '../../shared/coalesce';
import type { EngineEvent } from '../../shared/contract';
import { showError } from '../ui';
import { subscribe } from './client';

/** A hook whose answer is read once for the whole window, and again when the engine says that it changed. */
export function sharedQuery<Data, Initial extends Data | undefined = Data>(
  read: () => Promise<Data>,
  changed: EngineEvent['type'],
  initial: Initial,
) {
  const useStore = create<{ data: Data | Initial }>(() => ({ data: initial }));
  const refresh = coalesce(() => read().then((data) => useStore.setState({ data }), showError));
  let following = false;
  function useShared(): Data | Initial {
    useEffect(() => {
      if (following) return;
      following = true;
      subscribe(({ type }) => type === changed && refresh());
      // A process that was killed, or a program that was installed, sends no event.
      window.addEventListener('focus', refresh);
      void refresh();
    }, []);
    return useStore(({ data }) => data);
  }
  return Object.assign(useShared, { refresh, current: () => useStore.getState().data });
}
