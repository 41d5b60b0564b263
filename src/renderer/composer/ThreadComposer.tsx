import { Square } from 'lucide-react';
import type { QueuedPrompt } from '../../shared/commands/transcript';
import type { Thread } from '../../shared/model';
import { useActions } from '../actions/registry';
import { useAgent } from '../agents/agents';
import { call } from '../engine/client';
import { useTask } from '../engine/hooks';
import { t } from '../i18n';
import { CommentChips } from '../review/CommentChips';
import { clearComments, useComments, withComments } from '../review/comments';
import { remember } from '../state/remembered';
import { storeThreads } from '../state/workspace';
import { lacksWorktree } from '../thread/location';
import { attempt, ErrorNotice, IconButton } from '../ui';
import { Composer, type Message } from './Composer';
import { restoreDraft } from './drafts';
import { removeImages, uploadImages } from './images';
import { Queue } from './Queue';

interface Props {
  thread: Thread;
  side: boolean;
  queue: QueuedPrompt[];
  onSent(): void;
}

export function ThreadComposer({ thread, side, queue, onSent }: Props) {
  const { id: threadId, running } = thread;
  const draft = `draft:${threadId}`;
  const steers = useAgent(thread.agent.name).details?.steers ?? false;
  const commented = useComments(threadId).length > 0 && thread.agent.name !== 'shell';
  const homeless = lacksWorktree(thread);
  const stopping = useTask();
  const stop = () => stopping.run(() => call('turn.stop', { threadId }));
  useActions([
    running && !side && { id: 'turn.stop', title: t('Stop the turn'), icon: Square, keys: 'Mod+.', run: stop },
  ]);

  async function send({ text, images, urgent }: Message): Promise<void> {
    remember(draft, '');
    try {
      const prompt = {
        text: commented ? withComments(threadId, text) : text,
        images: await uploadImages(threadId, images),
      };
      await call('turn.send', { threadId, ...prompt, steer: urgent && steers });
    } catch (error) {
      restoreDraft(draft, text);
      throw error;
    }
    removeImages(draft, images);
    if (commented) clearComments(threadId);
    onSent();
  }

  const whileRunning = running ? t('Queue a follow-up') : undefined;
  return (
    <>
      <ErrorNotice error={stopping.error} />
      <Queue thread={thread} queue={queue} steers={steers} />
      <Composer
        draft={draft}
        target={{ threadId }}
        choice={thread.agent}
        onChoice={(agent) => attempt(async () => storeThreads([await call('turn.configure', { threadId, agent })]))}
        onSend={send}
        disabled={homeless}
        mayBeEmpty={commented}
        placeholder={homeless ? t('Restore the worktree to continue') : whileRunning}
        sendLabel={running ? t('Queue') : undefined}
        chips={commented && <CommentChips threadId={threadId} />}
        stop={
          running && (
            <IconButton
              variant="secondary"
              icon={Square}
              label={t('Stop')}
              keys="Mod+."
              busy={stopping.busy}
              className="rounded-full! [&_.lucide-square]:size-3 [&_.lucide-square]:fill-current"
              onClick={stop}
            />
          )
        }
      />
    </>
  );
}
