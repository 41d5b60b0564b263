import { Folder, MessageSquare } from 'lucide-react';
import { useState } from 'react';
import { matcher } from '../../shared/match';
import { formatPath, titleOf } from '../format';
import { t } from '../i18n';
import { openNewThread, openThread } from '../state/navigation';
import { useWorkspace } from '../state/workspace';
import { attempt, Keys, Modal } from '../ui';
import { Palette, PaletteGroup, PaletteItem } from '../ui/Palette';
import { availableActions } from './registry';

const mostThreads = 20;

export function CommandMenu({ onClose }: { onClose(): void }) {
  const [query, setQuery] = useState('');
  // Read once, so that rows do not move under the selection while threads are at work.
  const [{ actions, projects, threads }] = useState(() => {
    const { projects, threads } = useWorkspace.getState();
    return {
      projects,
      actions: availableActions().filter((action) => !action.hidden),
      threads: Array.from(threads.values())
        .filter((thread) => !thread.archived)
        .sort((a, b) => b.updatedAt - a.updatedAt),
    };
  });
  const matches = matcher(query);
  // In a language without plurals, the name of a page is part of many other titles.
  const isExact = (title: string) => Number(title.toLowerCase() === query.trim().toLowerCase());
  const nameOf = (projectId: string) => projects.find(({ id }) => id === projectId)?.name;
  const choose = (run: () => unknown) => () => {
    onClose();
    void attempt(run);
  };

  return (
    <Modal label={t('Command menu')} onClose={onClose}>
      <Palette label={t('Search commands and threads')} empty={t('Nothing matches.')} query={query} onQuery={setQuery}>
        <PaletteGroup label={t('Commands')}>
          {actions
            .filter(({ title }) => matches(title))
            .sort((a, b) => isExact(b.title) - isExact(a.title))
            .map(({ id, title, icon, keys, run }) => (
              <PaletteItem key={id} id={id} title={title} icon={icon} onSelect={choose(run)}>
                {keys && <Keys keys={keys} />}
              </PaletteItem>
            ))}
        </PaletteGroup>
        <PaletteGroup label={t('Threads')}>
          {threads
            .filter((thread) => matches(`${titleOf(thread)} ${thread.branch ?? ''}`))
            .slice(0, mostThreads)
            .map(({ id, projectId, ...thread }) => (
              <PaletteItem
                key={id}
                id={id}
                title={titleOf(thread)}
                icon={MessageSquare}
                onSelect={choose(() => openThread(id))}
              >
                {nameOf(projectId)}
              </PaletteItem>
            ))}
        </PaletteGroup>
        <PaletteGroup label={t('New thread in')}>
          {projects
            .filter(({ name }) => matches(name))
            .map(({ id, name, path }) => (
              <PaletteItem
                key={id}
                id={`project:${id}`}
                title={name}
                icon={Folder}
                onSelect={choose(() => openNewThread(id))}
              >
                {formatPath(path)}
              </PaletteItem>
            ))}
        </PaletteGroup>
      </Palette>
    </Modal>
  );
}
