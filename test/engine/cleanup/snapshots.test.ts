import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call } from '../../../src/main/engine';
import { engineWorld, refusal } from '../../support/engine';
import { archive, collectGarbage, restore, show, tidy } from '../../support/operations';
import { exists, filesIn, read, write } from '../../support/world';
import { addSubmodule } from '../work/unusual-cases';

test('ignored files come back, except folders that can be rebuilt', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  write(cwd, {
    '.gitignore': 'data/\ntarget/\nnode_modules/\n',
    'data/rows': 'rows',
    'data/node_modules/x': 'x',
    'target/CACHEDIR.TAG': '',
    '.venv/untracked': 'kept',
  });
  await archive(id);
  await tidy();
  await restore(id);
  expect(['data/rows', '.venv/untracked', 'data/node_modules', 'target'].map((name) => exists(cwd, name))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('work can be taken out of a snapshot with Git and cp alone', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  w.commit(cwd, { 'tax.txt': 'tax' });
  w.dirty(cwd);
  write(cwd, { '.env': 'KEY=1' });
  const { files } = w.work(cwd);
  await archive(id);
  const [snapshot] = await call('worktree.snapshots', {});
  const byHand = path.join(w.root, 'by-hand');
  w.git(w.local, 'worktree', 'add', '--quiet', '--detach', byHand, `refs/coppice/${snapshot.id}`);
  fs.cpSync(path.join(snapshot.folder, 'files'), byHand, { recursive: true, verbatimSymlinks: true });
  expect(filesIn(byHand)).toEqual({ ...files, 'd.txt': '- d.txt\n' });
});

test('commits that only the reflog or a per-worktree ref knew survive gc, and branches stay', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  const abandoned = w.commit(cwd, { 'one.txt': '1' });
  w.git(cwd, 'update-ref', 'refs/worktree/idea', w.git(cwd, 'commit-tree', '-m', 'Idea', 'HEAD^{tree}'));
  w.git(cwd, 'switch', '--quiet', '--create', 'topic', 'main');
  await archive(id);
  await tidy();
  collectGarbage(w);
  expect([w.git(w.local, 'cat-file', '-t', abandoned), w.git(w.local, 'branch', '--list', 'topic')]).toEqual([
    'commit',
    '  topic',
  ]);
  expect((await restore(id)).branch).toBe('topic');
  expect([w.git(cwd, 'log', '--format=%s', 'refs/worktree/idea'), w.git(cwd, 'reflog', '--format=%H')]).toEqual([
    'Idea',
    expect.stringContaining(abandoned),
  ]);
});

test('a branch that has moved on is left alone, and the thread says so', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  await call('thread.createBranch', { id, name: 'topic' });
  const before = w.work(cwd);
  await archive(id);
  const moved = w.commit(w.local, { 'later.txt': 'x' });
  w.git(w.local, 'branch', '--force', 'topic', moved);
  await restore(id);
  expect([w.state(cwd), w.git(w.local, 'rev-parse', 'topic')]).toEqual([{ ...before, branch: null }, moved]);
  expect(read(w.home, `transcripts/${id}/items.jsonl`)).toContain('topic has moved on');
});

test('what a program writes through a handle that was still open is not lost', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  const handle = fs.openSync(path.join(cwd, 'a.txt'), 'a');
  await archive(id);
  fs.writeSync(handle, 'late');
  fs.closeSync(handle);
  await tidy();
  await restore(id);
  expect(read(cwd, 'a.txt')).toBe('a.txt\nlate');
});

test('a file that is hard-linked to one in Local is saved as it was', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  write(w.local, { 'dev.db': 'before' });
  fs.linkSync(path.join(w.local, 'dev.db'), path.join(cwd, 'dev.db'));
  await archive(id);
  await tidy();
  write(w.local, { 'dev.db': 'after!' });
  await restore(id);
  expect(read(cwd, 'dev.db')).toBe('before');
});

test('a cleanup script runs after the snapshot, so what it destroys is restored', async () => {
  const w = engineWorld();
  w.commit(w.local, {
    '.codex/environments/environment.toml': `name = "shop"\n[cleanup]\nscript = ": > dev.db; rm .env; touch ${w.root}/cleaned"\n`,
  });
  w.cli('trust', '-C', w.local);
  const { id, cwd } = await w.start();
  write(cwd, { 'dev.db': 'rows', '.env': 'KEY=1' });
  await archive(id);
  await tidy();
  await restore(id);
  expect([exists(w.root, 'cleaned'), read(cwd, 'dev.db'), read(cwd, '.env')]).toEqual([true, 'rows', 'KEY=1']);
});

test('restore refuses a path that something else has taken', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  await archive(id);
  write(cwd, { 'theirs.txt': 'theirs' });
  expect((await refusal(restore(id))).code).toBe('would_overwrite');
  expect([filesIn(cwd), (await show(id)).archived]).toEqual([{ 'theirs.txt': '- theirs' }, true]);
});

test('deleting a snapshot frees its files and its ref, and the thread then restores clean', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  w.dirty(cwd);
  await archive(id);
  const [snapshot] = await call('worktree.snapshots', {});
  await call('worktree.deleteSnapshot', { id: snapshot.id });
  await tidy();
  expect([exists(snapshot.folder), w.git(w.local, 'for-each-ref', 'refs/coppice')]).toEqual([false, '']);
  await restore(id);
  expect(w.work(cwd)).toEqual(w.work(w.local));
});

test('a permanent worktree is removed only by hand, with a snapshot', async () => {
  const w = engineWorld();
  const { id: projectId } = await call('project.add', { path: w.local });
  const { path: folder, id } = await call('worktree.createPermanent', { projectId, name: 'Staging / 本番' });
  w.dirty(folder);
  const before = w.state(folder);
  await archive((await w.start({ location: 'local' }, folder)).id);
  await tidy();
  expect(w.state(folder)).toEqual(before);
  await call('worktree.remove', { path: folder });
  expect([exists(folder), (await call('project.list', {})).length]).toEqual([false, 1]);
  await call('worktree.restoreSnapshot', { id: (await call('worktree.snapshots', {}))[0].id });
  expect([w.state(folder), (await call('project.list', {})).at(-1).id]).toEqual([before, id]);
  expect((await refusal(call('worktree.remove', { path: w.local }))).code).toBe('not_found');
});

test('a snapshot that was damaged restores the rest and says what it lost', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  write(cwd, { short: 'precious', gone: 'precious', whole: 'precious' });
  await archive(id);
  await tidy();
  const [{ folder }] = await call('worktree.snapshots', {});
  fs.truncateSync(path.join(folder, 'files/short'), 3);
  fs.rmSync(path.join(folder, 'files/gone'));
  await restore(id);
  expect(read(cwd, 'whole')).toBe('precious');
  expect(read(w.home, `transcripts/${id}/items.jsonl`)).toContain('gone, short was cut short or deleted');
});

test('private folders stay private, and an included file that the thread deleted stays deleted', async () => {
  const w = engineWorld();
  write(w.local, { '.worktreeinclude': '.env\nnode_modules/\n', '.env': 'KEY=1', 'node_modules/a.js': 'a' });
  const { id, cwd } = await w.start();
  fs.rmSync(path.join(cwd, '.env'));
  write(cwd, { 'pg.db/rows': 'rows' });
  fs.chmodSync(path.join(cwd, 'pg.db'), 0o700);
  await archive(id);
  await restore(id);
  expect([
    fs.statSync(path.join(cwd, 'pg.db')).mode & 0o777,
    exists(cwd, '.env'),
    exists(cwd, 'node_modules/a.js'),
  ]).toEqual([0o700, false, true]);
});

test('a worktree removed with Git comes back on its branch, as its last turn left it', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  await call('thread.createBranch', { id, name: 'topic' });
  w.cli('send', id, 'echo 1 > one; git add one; git commit -qm one; echo 2 > two');
  const before = w.state(cwd);
  w.git(w.local, 'worktree', 'remove', '--force', cwd);
  await restore(id);
  expect(w.state(cwd)).toEqual(before);
});

test('a folder that was deleted comes back with its submodule, and as its last turn left it', async () => {
  const w = engineWorld();
  addSubmodule(w);
  const { id, cwd } = await w.start();
  const library = path.join(cwd, 'vendor/lib');
  w.commit(library, { 'a.txt': 'committed in the submodule' });
  w.dirty(cwd);
  write(library, { 'b.txt': 'edited', 'new.txt': 'new' });
  await call('turn.run', { threadId: id, text: 'true' });
  write(cwd, { 'src/app.js': 'staged after the turn' });
  w.git(cwd, 'add', 'src/app.js');
  const before = [w.state(cwd), w.state(library)];
  fs.rmSync(cwd, { recursive: true });
  await restore(id);
  expect([w.state(cwd), w.state(library)]).toEqual(before);
});

test('a deleted file whose folder is now empty stays deleted', async () => {
  const w = engineWorld();
  const { id, cwd } = await w.start();
  fs.rmSync(path.join(cwd, 'docs/guide.md'));
  await archive(id);
  await restore(id);
  expect([w.status(cwd), exists(cwd, 'docs')]).toEqual([[' D docs/guide.md'], true]);
});
