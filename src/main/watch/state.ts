// Turns what other processes do to Coppice's state into the events that this process would have sent.
import fs from 'node:fs';
import path from 'node:path';
import type { EngineEvent } from '../../shared/contract';
import { emit } from '../events';
import { home, statePath } from '../storage/paths';
import { makePrivateFolder } from '../system/files';
import { inBursts, type Stop } from './folders';

const threadChanged = (id: string): EngineEvent[] => [{ type: 'thread.changed', id }];

const folderEvents: Record<string, (id: string) => EngineEvent[]> = {
  threads: threadChanged,
  running: threadChanged,
  'worktree-records': (id) => [{ type: 'worktrees.changed' }, { type: 'worktreeRecord.changed', id }],
  automations: () => [{ type: 'automations.changed' }],
  'automation-runs': () => [{ type: 'automationRuns.changed' }],
  'tool-jobs': () => [{ type: 'toolJobs.changed' }],
  races: () => [{ type: 'races.changed' }],
  'set-asides': () => [{ type: 'setAsides.changed' }],
};

const fileEvents: Record<string, EngineEvent[]> = {
  'projects.json': [{ type: 'projects.changed' }],
  'settings.json': [{ type: 'settings.changed' }],
};

function eventsFor(file: string): EngineEvent[] | undefined {
  const [first = '', name] = path.relative(home(), file).split(path.sep);
  if (!name) return fileEvents[first];
  const id = /^([\w-]+)(\.json|\.approval)?$/.exec(name)?.[1];
  return id ? folderEvents[first]?.(id) : undefined;
}

/** The folders of records are being watched by the time this returns. */
export async function watchState(): Promise<Stop> {
  const announce = inBursts<string>(30, (events) => {
    for (const event of events) emit(JSON.parse(event));
  });
  const onChange = (file: string) => {
    for (const event of eventsFor(file) ?? []) announce(JSON.stringify(event));
  };
  // chokidar lists a folder again after each change in it, which is too slow for thousands of records.
  const watchers = ['', ...Object.keys(folderEvents)].map((name) => {
    makePrivateFolder(statePath(name));
    return fs
      .watch(statePath(name), (_event, file) => file && onChange(statePath(name, file)))
      .on('error', console.warn);
  });
  return async () => {
    for (const watcher of watchers) watcher.close();
  };
}
