import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useState } from 'react';
import type { SearchHit } from '../../shared/commands/transcript';
import { literally } from '../../shared/match';
import { openThreadFinding } from '../conversation/find';
import { useQuery } from '../engine/hooks';
import { formatAge, titleOf } from '../format';
import { t } from '../i18n';
import { openThread } from '../state/navigation';
import { useWorkspace } from '../state/workspace';
import { Badge, ErrorNotice, Modal, Spinner } from '../ui';

function Marked({ text, query }: { text: string; query: string }) {
  const at = text.search(literally(query));
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark className="bg-transparent font-semibold text-accent">{text.slice(at, at + query.length)}</mark>
      {text.slice(at + query.length)}
    </>
  );
}

function Results({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState('');
  const query = typed.trim();
  const { data: hits = [], error, loading } = useQuery('transcript.search', { query }, { keepPrevious: true });
  const projects = useWorkspace((workspace) => workspace.projects);
  const [chosen, setChosen] = useState('');
  const selected = hits.find(({ threadId }) => threadId === chosen) ?? hits[0];

  function open({ threadId, itemId }: SearchHit): void {
    onClose();
    if (itemId) openThreadFinding(threadId, query);
    else openThread(threadId);
  }

  return (
    <Command
      label={t('Search threads')}
      shouldFilter={false}
      value={selected?.threadId}
      onValueChange={setChosen}
      className="flex min-h-0 flex-col"
    >
      <div className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">
        <Search className="text-faint" />
        <Command.Input
          data-autofocus
          value={typed}
          onValueChange={setTyped}
          placeholder={t('Search titles and conversations')}
          className="flex-1 text-base outline-none"
        />
        {loading && query && <Spinner className="text-faint" />}
      </div>
      <ErrorNotice error={error} className="m-2" />
      {!hits.length && !loading && <p className="py-8 text-center text-muted">{t('No threads match.')}</p>}
      <Command.List
        label={t('Threads')}
        className={hits.length ? 'max-h-104 scroll-py-1.5 overflow-y-auto p-1.5' : 'hidden'}
      >
        {hits.map((hit) => (
          <Command.Item
            key={hit.threadId}
            value={hit.threadId}
            onSelect={() => open(hit)}
            className="popup-row flex-col items-stretch! gap-0! px-2.5! py-1.5!"
          >
            <div className="flex items-center gap-2">
              <span className="truncate font-medium">
                <Marked text={titleOf(hit)} query={query} />
              </span>
              {hit.archived && <Badge>{t('Archived')}</Badge>}
              <span className="ml-auto shrink-0 text-xs text-faint">
                {[projects.find(({ id }) => id === hit.projectId)?.name, formatAge(hit.updatedAt)]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </div>
            <p className="truncate text-xs text-muted">
              <Marked text={hit.excerpt} query={query} />
            </p>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}

export const SearchDialog = ({ open, onClose }: { open: boolean; onClose(): void }) => (
  <Modal open={open} onClose={onClose} label={t('Search threads')}>
    <Results onClose={onClose} />
  </Modal>
);
