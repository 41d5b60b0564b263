import { GitFork, History, RotateCw } from 'lucide-react';
import type { Item, ItemOf } from '../../../shared/transcript';
import { call } from '../../engine/client';
import { explainError, language, t } from '../../i18n';
import { useProject } from '../../state/workspace';
import { attempt, Banner, Button, IconButton, Menu, MenuItem, OutputDetails } from '../../ui';
import { useConversation } from '../context';
import { formatDuration } from '../duration';
import { ForkMenuItems } from '../ForkMenuItems';
import { rewind } from '../history';
import { CopyButton } from './parts';

const compact = (count: number) => count.toLocaleString(language(), { notation: 'compact' });

function factsOf({ turn, outcome, durationMs, tokens, context }: ItemOf<'end'>): string[] {
  return [
    t('Turn {{turn}}', { turn }),
    outcome === 'interrupted' && t('Stopped'),
    durationMs !== undefined && formatDuration(durationMs),
    tokens &&
      t('{{input}} tokens in, {{output}} out', {
        input: compact(tokens.input ?? 0),
        output: compact(tokens.output ?? 0),
      }),
    context?.size && t('{{percent}}% of context', { percent: Math.ceil((100 * context.used) / context.size) }),
  ].filter((fact) => typeof fact === 'string');
}

interface Props {
  item: ItemOf<'end'>;
  /** The item in the row above. */
  previous: Item | undefined;
  latest: boolean;
}

export function TurnEnd({ item, previous, latest }: Props) {
  const { thread, side } = useConversation();
  const inGit = Boolean(useProject(thread.projectId)?.root);
  const { turn, error, noCheckpoint } = item;
  const canRetry = latest && !thread.running && item.outcome !== 'completed';
  const retry = () => attempt(() => call('turn.retry', { threadId: thread.id }));
  // Shell's card already shows the exit code, which is the whole of its failure.
  const explained = previous?.kind === 'command' && previous.typed && previous.status === 'failed';
  return (
    <div className="flex flex-col gap-1.5">
      {error && !explained && (
        <Banner
          tone="danger"
          title={explainError(error.code)}
          className="mt-1.5"
          actions={
            canRetry && (
              <Button size="sm" icon={RotateCw} onClick={retry}>
                {t('Retry')}
              </Button>
            )
          }
        >
          {error.message}
          {error.output && <OutputDetails output={error.output} />}
        </Banner>
      )}
      <div className="flex items-center gap-0.5 text-xs text-faint">
        <p className="mr-1.5 truncate tabular-nums">{factsOf(item).join(' · ')}</p>
        {previous?.kind === 'message' && <CopyButton text={previous.text} />}
        {canRetry && (!error || explained) && (
          <IconButton size="sm" icon={RotateCw} label={t('Retry')} onClick={retry} />
        )}
        {!side && (
          <Menu trigger={<IconButton size="sm" icon={GitFork} label={t('Fork from turn {{turn}}', { turn })} />}>
            <ForkMenuItems thread={thread} turn={turn} withFiles={!noCheckpoint} />
          </Menu>
        )}
        {!side && inGit && (
          <Menu
            trigger={
              <IconButton
                size="sm"
                icon={History}
                disabled={thread.running}
                label={t('Rewind files at turn {{turn}}', { turn })}
              />
            }
          >
            <MenuItem
              onClick={() => rewind(thread, turn, true)}
              description={t('Takes back this turn and all later changes')}
            >
              {t('Rewind files to before this turn')}
            </MenuItem>
            <MenuItem
              disabled={Boolean(noCheckpoint)}
              onClick={() => rewind(thread, turn)}
              description={t('Takes back all later changes')}
            >
              {t('Rewind files to after this turn')}
            </MenuItem>
          </Menu>
        )}
      </div>
      {noCheckpoint && (
        <p className="-mt-1.5 text-xs wrap-anywhere text-faint">
          {t('This turn has no checkpoint. {{reason}}', { reason: noCheckpoint })}
        </p>
      )}
    </div>
  );
}
