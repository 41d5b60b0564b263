import { mostContenders, type Race } from '../../shared/commands/race';
import type { Input } from '../../shared/contract';
import { CoppiceError } from '../../shared/errors';
import type { AgentChoice } from '../../shared/model';
import { titleFrom } from '../../shared/title';
import { agentDefinition, installAdvice, locateAgent, notFound } from '../agents/registry';
import { call } from '../engine';
import type { Handlers, Operation } from '../operation';
import { newId } from '../storage/ids';
import { formatVersion } from '../storage/json-file';
import { requirePrompt } from '../transcripts/limits';
import { races } from './store';

async function requireRunnable({ prompt, agents }: Input<'race.start'>): Promise<void> {
  requirePrompt(prompt);
  if (agents.length < 2 || agents.length > mostContenders) {
    throw new CoppiceError('usage', `Choose from 2 to ${mostContenders} agents. The same one may be chosen again.`);
  }
  for (const agent of agents.map(({ name }) => agentDefinition(name))) {
    if (agent.adapter === 'shell' || (await locateAgent(agent))) continue;
    throw new CoppiceError('agent_unavailable', `${notFound(agent)} ${installAdvice(agent)}`);
  }
}

const labelOf = ({ name, model }: AgentChoice) => model ?? agentDefinition(name).title;

/** If one cannot be started, those before it are archived again. */
async function startThreads(input: Input<'race.start'>, title: string, operation: Operation): Promise<string[]> {
  const { projectId, agents, base, clean, environment } = input;
  const ids: string[] = [];
  try {
    for (const [index, agent] of agents.entries()) {
      operation.progress({ step: `Starting worktree ${index + 1} of ${agents.length}` });
      const fields = { projectId, base, clean, environment, agent, title: `${index + 1}. ${labelOf(agent)}: ${title}` };
      ids.push((await call('thread.start', { ...fields, location: 'worktree' }, { signal: operation.signal })).id);
    }
    return ids;
  } catch (error) {
    for (const id of ids) await call('thread.archive', { id }).catch(console.warn);
    throw error;
  }
}

export const handlers: Handlers<'race'> = {
  list: async () => (await races.listInSlices()).sort((a, b) => b.createdAt - a.createdAt),

  async start(input, operation) {
    await requireRunnable(input);
    const { projectId, prompt, wait } = input;
    const title = titleFrom(prompt);
    const threadIds = await startThreads(input, title, operation);
    const race: Race = { id: newId(), projectId, title, prompt, threadIds, keptId: null, createdAt: Date.now() };
    races.write({ version: formatVersion, ...race });
    const send = (threadId: string) =>
      call(wait ? 'turn.run' : 'turn.send', { threadId, text: prompt }, { signal: operation.signal });
    // One that fails is a result like any other, and its thread says why.
    await Promise.allSettled(threadIds.map(send));
    return race;
  },

  async keep({ threadId }, operation) {
    const race = (await races.listInSlices()).find(({ threadIds }) => threadIds.includes(threadId));
    if (!race)
      throw new CoppiceError('not_found', `Thread ${threadId} is not one of several that got the same prompt.`);
    // The user may be changing their mind, and the others go only once this one is safely back.
    if ((await call('thread.get', { id: threadId })).archived)
      await call('thread.restore', { id: threadId }, operation);
    for (const id of race.threadIds) if (id !== threadId) await call('thread.archive', { id }, operation);
    return races.update(race.id, { keptId: threadId });
  },
};
