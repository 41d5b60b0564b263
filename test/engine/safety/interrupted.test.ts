import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { call } from '../../../src/main/engine';
import { recoverAbandoned } from '../../../src/main/journal/recover';
import { exists, read, write } from '../../support/world';
import { checkoutsOf, everything, isKept, isLongRun, repeatable, scenarios } from './scenarios';

const timeout = isLongRun ? 3_600_000 : 120_000;
const counts = { kills: 0, killsDuringRecovery: 0, failures: 0, saves: 0 };
afterAll(() => isLongRun && console.log(counts));

function expectWhole(found, { before, after }, label) {
  const isDone = JSON.stringify(found.seen) === JSON.stringify(after.seen);
  expect.soft(found, label).toEqual(isDone ? after : before);
}

describe.each(Object.entries(scenarios))('%s', (_name, prepare) => {
  test('is whole or undone after kill -9, also during recovery', { timeout }, async () => {
    const run = await repeatable(prepare);
    for (const at of run.choose(4, 1)) {
      run.reset();
      if ((await run.interrupted(run.args, { at, with: at % 2 ? 'kill' : 'killGroup' })).signal) counts.kills++;
      if ((await run.interrupted(['list'], { at: 1 + ((at * 7) % 40), with: 'kill' })).signal)
        counts.killsDuringRecovery++;
      expect(await recoverAbandoned()).toEqual([]);
      expectWhole(await everything(run.w), run, `killed at step ${at}`);
    }
  });

  test('is whole or undone after a write fails', { timeout }, async () => {
    const run = await repeatable(prepare);
    for (const at of run.choose(2, 2, 5)) {
      run.reset();
      if ((await run.interrupted(run.args, { at, with: 'fail' })).exitCode === 1) counts.failures++;
      expect(await recoverAbandoned()).toEqual([]);
      expectWhole(await everything(run.w), run, `failed at step ${at}`);
    }
  });

  test('keeps what an editor saves in the middle of it', { timeout }, async () => {
    const run = await repeatable(prepare);
    const { w } = run;
    for (const at of run.choose(2, 3, 5)) {
      run.reset();
      const files = checkoutsOf(w).flatMap((folder) =>
        ['b.txt', 'lines.txt', 'tool.sh', 'docs/guide.md'].map((file) => path.join(folder, file)),
      );
      const save = files.map((file, number) => [file, `<saved ${number}>`]);
      await run.interrupted(run.args, { at, with: 'save', save });
      await call('upkeep.tidy', {});
      const saved = exists(w.root, 'saved.json') ? JSON.parse(read(w.root, 'saved.json')) : [];
      for (const text of saved) expect.soft(isKept(w, text), `${text} at step ${at}`).toBe(true);
      counts.saves += saved.length;
      expect(await recoverAbandoned()).toEqual([]);
    }
  });
});

test('edits and commits made between a crash and the next start are kept', { timeout }, async () => {
  const run = await repeatable(scenarios['handoff to Local']);
  const { w } = run;
  for (const at of run.choose(6, 4)) {
    run.reset();
    await run.interrupted(run.args, { at, with: 'killGroup' });
    const folders = checkoutsOf(w);
    for (const folder of folders) {
      write(folder, { 'after.txt': 'after' });
      fs.appendFileSync(path.join(folder, 'b.txt'), '<after>');
    }
    if (at % 2) {
      fs.rmSync(path.join(w.local, '.git/index.lock'), { force: true });
      w.git(w.local, 'add', 'after.txt');
      if (at % 4 === 1) w.git(w.local, 'commit', '--quiet', '-m', 'After the crash');
    }
    expect(await recoverAbandoned()).toEqual([]);
    for (const folder of folders)
      expect([read(folder, 'after.txt'), read(folder, 'b.txt').slice(-7)], `step ${at}`).toEqual(['after', '<after>']);
    if (at % 2) expect(w.git(w.local, 'ls-files', 'after.txt'), `step ${at}`).toBe('after.txt');
    if (at % 4 === 1) expect(w.git(w.local, 'log', '-1', '--format=%s')).toBe('After the crash');
    for (const text of ['mine edited after staging', 'thread edited after staging', 'mine staged', 'thread staged']) {
      expect(isKept(w, text), `${text} at step ${at}`).toBe(true);
    }
  }
});
