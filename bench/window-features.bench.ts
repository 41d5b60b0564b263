// The window's other features on a usual input and on a far larger one, each the first time after launch.
import { test } from '../test/e2e/support/app';
import { write } from '../test/support/world';
import { ms, report } from './support/measure';
import { generateRepository, makeChanges } from './support/repositories';
import { longestTasks, showThread, taskColumns, untilShown } from './support/window';
import { fillWorkspace, startThread, writeTranscript } from './support/workspace';

const inputs = {
  'Usual: 800 files, 40 changed, 20 branches, 20 threads, a 3,000-line diff': {
    files: 800,
    changed: 40,
    branches: 20,
    lines: 3000,
    fill: (w) => Array.from({ length: 19 }, () => startThread(w, w.local, 'Other', '--local')),
  },
  'Large: 8,000 files, 5,000 changed, 10,000 branches, 2,000 threads, a 100,000-line diff': {
    files: 8000,
    changed: 5000,
    branches: 10_000,
    lines: 100_000,
    fill: fillWorkspace,
  },
};

function prepare(w, { files, changed, branches, lines, fill }) {
  fill(w);
  const local = generateRepository(w, files, 'measured');
  const updates = Array.from({ length: branches }, (_, n) => `create refs/heads/team/topic-${n} HEAD\n`);
  w.gitBytes(local, ['update-ref', '--stdin'], updates.join(''));
  w.git(local, 'pack-refs', '--all');
  const [edited, generated] = ['Edited', 'Generated'].map((title) => startThread(w, local, title));
  makeChanges(w, edited.cwd, changed * 0.75);
  write(generated.cwd, { 'table.ts': Array.from({ length: lines }, (_, n) => `const row${n} = ${n};\n`).join('') });
  writeTranscript(w, edited.id, 20, 'Juniper');
  w.cli('tidy');
  return { edited, generated };
}

for (const [label, input] of Object.entries(inputs)) {
  test(label, async ({ app, world }) => {
    const { edited, generated } = prepare(world, input);
    const page = await app.launch();
    const rows = [];
    async function measure(name, open: () => Promise<number>) {
      let elapsed: number;
      const tasks = await longestTasks(app, async () => (elapsed = await open()));
      rows.push([name, ms(elapsed), ...tasks]);
    }
    const time = (name, action, selector, text?) => measure(name, () => untilShown(page, action, selector, text));
    const click = (selector) => () => page.locator(selector).first().click();
    const press = (keys) => () => page.keyboard.press(keys);
    const enter = (text) => () => page.keyboard.insertText(text);
    const close = press('Escape');
    const toggleChanges = click('button[aria-label=Changes]');

    await showThread(app, generated, '[data-testid=whereabouts]', '1 change');
    const header = `[data-thread="${edited.id}"] [data-testid=whereabouts]`;
    await measure('A thread, until its header counts the changes', () => showThread(app, edited, header, '0 changes'));
    await time(
      'The Hand off dialog',
      click('header button:text-is("Hand off")'),
      '[role=dialog] [type=submit]:enabled',
    );
    await close();
    await time('The review pane', toggleChanges, '[data-sign="+"]');
    await showThread(app, generated, `[data-thread="${generated.id}"] button`, 'Show diff');
    await time('Show diff', click('button:text-is("Show diff")'), '[data-sign="+"]');
    await toggleChanges();
    await page.locator('textarea[aria-label=Prompt]').focus();
    await time('`@` completion', enter('@part77'), '[role=option]', 'part77');
    await time('The command menu', press('ControlOrMeta+k'), '[role=dialog] [role=option]');
    await close();
    await time('Search, opening', press('ControlOrMeta+Shift+f'), '[role=dialog] [role=option]');
    await time('Search, through every transcript', enter('juniper'), '[role=option] mark', 'Juniper');
    await close();
    await time('New thread', press('ControlOrMeta+n'), 'button[aria-label="Start from main"]');
    await time('The base picker', click('button[aria-label="Start from main"]'), '[role=option]', 'topic-');
    const last = `topic-${input.branches - 1}`;
    await time('The base picker, narrowing', enter(last), '[role=option][aria-selected=true]', last);
    await close();
    await time('The Worktrees page', click('nav button:has-text("Worktrees")'), '[data-testid=worktree-row]');
    report([label, 'Time', ...taskColumns], rows);
  });
}
