// Launch and rest with 20 projects, 2,000 threads and 15 worktrees, taking turns with an empty Electron window.
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { test } from '../test/e2e/support/app';
import { read, write } from '../test/support/world';
import { ms, report, stopwatch, times } from './support/measure';
import { launch, memoryOf, processorTimeOf } from './support/processes';
import { fillWorkspace } from './support/workspace';

const rounds = Number(process.env.BENCH_ROUNDS ?? 7);
const settleMs = 15_000;
const restMs = 30_000;

test('launch and rest', async ({ app, world }) => {
  fillWorkspace(world);
  // Without TERM, as from a desktop's launcher, the app also asks a login shell for its environment.
  const { TERM, ...env } = app.env;
  const launchers = {
    empty: () => launch('bench/support/empty-window.cjs', 'p', env),
    coppice: () => launch('.', 'nav [data-row]', env),
    page: () => launch('.', 'main textarea', env),
  };
  const clock = stopwatch();
  // The first three launches fill the code caches.
  for (let round = -3; round < rounds; round++) {
    for (const [name, start] of Object.entries(launchers)) {
      const { elapsed, quit } = await start();
      if (round === -3) clock.add(`first ${name}`, elapsed);
      if (round >= 0) clock.add(name, elapsed);
      await delay(round < 0 ? 1000 : 200);
      await quit();
    }
  }

  write(world.root, { 'git.log': '' });
  world.git(world.root, 'config', '--global', 'trace2.normalTarget', path.join(world.root, 'git.log'));
  const gitRuns = () => read(world.root, 'git.log').match(/ start /g).length;
  const running = [await launchers.empty(), await launchers.coppice()];
  await delay(settleMs);
  const [gitBefore, ...before] = [gitRuns(), ...running.map(({ pid }) => processorTimeOf(pid))];
  await delay(restMs);
  const load = running.map(({ pid }, n) => `${((100 * (processorTimeOf(pid) - before[n])) / restMs).toFixed(2)}%`);
  const memory = running.map(({ pid }) => memoryOf(pid));
  const gitAtRest = gitRuns() - gitBefore;
  for (const { quit } of running) await quit();

  const compared = ([empty, coppice], format) => [format(empty), format(coppice), times(coppice / empty)];
  report(
    ['Measure', 'Empty window', 'Coppice', 'Ratio'],
    [
      ['Launch until the sidebar takes input', ...compared(['empty', 'coppice'].map(clock.median), ms)],
      ['Launch until the open thread takes a prompt', ...compared(['empty', 'page'].map(clock.median), ms)],
      ['The very first launch', ...compared(['first empty', 'first coppice'].map(clock.median), ms)],
      ['Memory at rest, with a thread open', ...compared(memory, (size) => `${Math.round(size)} MB`)],
      ['Share of a core at rest', ...load, ''],
      ['Git processes started at rest', '', gitAtRest, ''],
    ],
  );
});
