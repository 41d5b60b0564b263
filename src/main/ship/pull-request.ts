import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import which from 'which';
import type { PullRequestDraft } from '../../shared/commands/ship';
import type { Input, Output } from '../../shared/contract';
import { CoppiceError } from '../../shared/errors';
import type { Checkout } from '../git/checkout';
import { gitEnvironment } from '../git/environment';
import { everyday } from '../git/everyday';
import { findCommit } from '../git/refs';
import { gitText } from '../git/run';
import type { Operation } from '../operation';
import { baseBranch, startingPoint } from '../review/base';
import { placeOf, requireCheckout } from '../threads/place';
import { type ThreadRecord, threads } from '../threads/store';
import { hostedRepository, pullRequestPage } from './hosts';
import { push, pushTarget } from './push';

async function destination(thread: ThreadRecord, checkout: Checkout) {
  const { branch, remote, config } = await pushTarget(checkout);
  const addresses = [
    config.get(`remote.${remote}.url`),
    await gitText(checkout.root, ['remote', 'get-url', '--', remote]),
  ];
  const hosted = addresses.map((address) => hostedRepository(address ?? '')).find(Boolean) ?? null;
  const gh = hosted?.kind === 'gitlab' ? null : await which('gh', { nothrow: true });
  const name = (await baseBranch(thread, checkout))?.ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
  // A base that was never pushed cannot be a target, and the host then picks its default branch.
  const base = name && name !== branch && (await findCommit(checkout, `refs/remotes/${remote}/${name}`)) ? name : null;
  return { branch, remote, hosted, gh, base };
}

function noHost(remote: string, output?: string): CoppiceError {
  const message = `${remote} is not a GitHub or GitLab address that Coppice knows. Push, then open the pull request on your host's site.`;
  return new CoppiceError('not_found', message, { output });
}

export async function draftPullRequest(threadId: string): Promise<PullRequestDraft> {
  const thread = threads.get(threadId);
  const checkout = requireCheckout(placeOf(thread));
  const { remote, hosted, gh, base } = await destination(thread, checkout);
  if (!hosted && !gh) throw noHost(remote);
  const range = thread.base ? `${await startingPoint(thread, checkout)}..HEAD` : 'HEAD';
  const args = [
    'log',
    '-z',
    '--reverse',
    '--no-merges',
    '--no-show-signature',
    '--max-count=50',
    '--format=%B',
    range,
    '--',
  ];
  const messages = (await everyday(checkout.root, 'log', (git) => git.raw(args))).split('\0').filter(Boolean);
  const [subject = '', ...rest] = (messages[0] ?? '').split('\n');
  const subjects = messages.map((message) => `- ${message.split('\n')[0]}`);
  const content =
    messages.length === 1
      ? { title: subject, body: rest.join('\n').trim() }
      : { title: thread.title || subject, body: subjects.join('\n') };
  return { ...content, base, canCreate: gh !== null };
}

async function runGh(gh: string, cwd: string, args: string[], input: string, signal: AbortSignal) {
  const env = { ...gitEnvironment(), GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' };
  const child = spawn(gh, args, { cwd, env, signal, windowsHide: true });
  child.stdin?.on('error', () => {}).end(input);
  const streams = [child.stderr, child.stdout].map((stream) => (stream ? text(stream) : ''));
  const [[code], ...outputs] = await Promise.all([once(child, 'close'), ...streams]);
  return { code, output: outputs.join('').trim() };
}

export async function openPullRequest(
  { threadId, title, body, draft }: Input<'ship.pullRequest'>,
  operation: Operation,
): Promise<Output<'ship.pullRequest'>> {
  const thread = threads.get(threadId);
  const place = placeOf(thread);
  const { branch, remote, hosted, gh, base } = await destination(thread, requireCheckout(place));
  if (!hosted && !gh) throw noHost(remote);
  await push(place, operation);
  if (gh) {
    operation.progress({ step: 'Creating the pull request' });
    const flags = [
      `--title=${title}`,
      '--body-file=-',
      ...(base ? [`--base=${base}`] : []),
      ...(draft ? ['--draft'] : []),
    ];
    const { code, output } = await runGh(gh, place.cwd, ['pr', 'create', ...flags], body, operation.signal);
    const url = /https?:\/\/\S+\/pull\/\d+/.exec(output)?.[0];
    if (url) return { url, outcome: code === 0 ? 'created' : 'exists' };
    if (!hosted) throw noHost(remote, output);
    // Someone who has not signed in to gh can still use the page.
    if (!/gh auth login/.test(output)) {
      throw new CoppiceError('git_failed', `gh could not create the pull request: ${output.split('\n').at(-1)}`, {
        output,
      });
    }
  }
  if (!hosted) throw noHost(remote);
  return { url: pullRequestPage(hosted, { branch, base, title, body }), outcome: 'page' };
}
