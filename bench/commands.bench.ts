// Every command on a usual input and on far larger ones, to show that cost grows no faster than the job.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from '@playwright/test';
import { createWorld, read, write } from '../test/support/world';
import { ms, report, stopwatch } from './support/measure';
import { generateRepository, makeChanges, rest } from './support/repositories';

function addPackages(w, local, count) {
  w.commit(local, { '.gitignore': 'node_modules/\n.env\n' });
  const files = Array.from({ length: count }, (_, n) => [
    `node_modules/package${Math.floor(n / 20)}/file${n}.js`,
    `module.exports = ${n};\n`,
  ]);
  write(local, { ...Object.fromEntries(files), '.env': 'KEY=1' });
}

const inputs = {
  Usual() {},
  '5,000 changed files': (w, local) => makeChanges(w, local, 3750),
  '10,000 branches'(w, local) {
    const updates = Array.from({ length: 10_000 }, (_, n) => `create refs/heads/team/topic-${n} HEAD\n`);
    w.gitBytes(local, ['update-ref', '--stdin'], updates.join(''));
  },
  '2 GB untracked file': (_w, local) =>
    execFileSync('sh', ['-c', 'head -c 2000000000 /dev/urandom > large.bin'], { cwd: local }),
  '100,000 ignored files'(w, local) {
    addPackages(w, local, 100_000);
    w.commit(local, { '.worktreeinclude': '.env\n' });
  },
  '100,000 included files'(w, local) {
    addPackages(w, local, 100_000);
    w.commit(local, { '.worktreeinclude': '.env\nnode_modules/\n' });
  },
  '2,000 threads'(w, local) {
    const { id } = w.cli('new', '--local', '--agent', 'shell', '-C', local);
    const record = read(w.home, `threads/${id}.json`);
    for (let n = 0; n < 2000; n++) write(w.home, { [`threads/copy${n}.json`]: record.replace(id, `copy${n}`) });
  },
};

function timeCommands(prepare) {
  const w = createWorld();
  const clock = stopwatch();
  const local = generateRepository(w, 8000);
  function timed(name, ...args) {
    w.cli('tidy');
    return clock.time(name, () => w.cli(...args));
  }
  try {
    prepare(w, local);
    makeChanges(w, local, 30);
    w.cli('new', '--local', '--agent', 'shell', '-C', local);
    for (let round = 0; round < Number(process.env.BENCH_ROUNDS ?? 3); round++) {
      rest(w, local);
      const { id, cwd } = timed('new', 'new', '--agent', 'shell', '-C', local);
      rest(w, local, cwd);
      timed('send', 'send', id, `echo ${round} > round-${round}.txt`);
      timed('list', 'list');
      timed('apply', 'apply', id);
      timed('branch', 'branch', id, `bench-${round}`);
      timed('handoff local --swap', 'handoff', id, 'local', '--swap');
      timed('handoff worktree', 'handoff', id, 'worktree');
      const fork = timed('fork', 'fork', id);
      timed('archive', 'archive', id);
      timed('restore', 'restore', id);
      for (const done of [id, fork.id]) w.cli('archive', done);
      w.cli('tidy');
      for (const snapshot of w.cli('snapshot', 'list')) w.cli('snapshot', 'delete', snapshot.id);
      fs.rmSync(path.join(local, `round-${round}.txt`));
    }
    return clock;
  } finally {
    w.cli('tidy');
    w.remove();
  }
}

test('commands on an 8,000-file repository', () => {
  const chosen = Object.entries(inputs).filter(([name]) => name.includes(process.env.BENCH_INPUT ?? ''));
  const clocks = chosen.map(([, prepare]) => timeCommands(prepare));
  const rows = clocks[0].names().map((name) => [`\`${name}\``, ...clocks.map((clock) => ms(clock.median(name)))]);
  report(['Command', ...chosen.map(([name]) => name)], rows);
});
