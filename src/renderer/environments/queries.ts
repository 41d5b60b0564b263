import { useEffect } from 'react';
import type { EngineEvent } from '../../shared/contract';
import { useQuery } from '../engine/hooks';

export const affectsEnvironments = ({ type }: EngineEvent) =>
  type === 'environments.changed' || type === 'projects.changed';

/** The files are edited outside the app too, so they are read again whenever the user comes back to it. */
export function useRefreshOnFocus(refresh: () => void): void {
  useEffect(() => {
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [refresh]);
}

export function useEnvironments(projectId: string | undefined) {
  const query = useQuery('environment.list', projectId ? { projectId } : null, { refreshOn: affectsEnvironments });
  useRefreshOnFocus(query.refresh);
  return query.data;
}

export const fileNameOf = (file: string) => file.split(/[\\/]/).at(-1) ?? file;
