import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { installAgents } from '../support/agents';
import { script } from '../support/scripted-model';
import { read, write } from '../support/world';
import { expect, test } from './support/app';
import { button, runCommand, send, sidebar, sidebarRow, whereabouts } from './support/steps';

test('the page has no Node, cannot leave, and its requests are checked', async ({ app }) => {
  const page = await app.launch();
  const url = page.url();
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
  await expect(app.call('project.destroy')).rejects.toThrow('There is no command');
  await expect(app.call('thread.archive', { id: '../settings' })).rejects.toThrow('Invalid input');
  const link = await page.evaluate(() => window.coppice.desktop('openLink', { url: 'file:///no/such/file' }));
  expect(link.error.code).toBe('usage');

  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
      }),
  );
  expect(blocked).toBe('script-src-elem');

  expect(await page.evaluate(() => window.open('coppice-app://window/other.html'))).toBeNull();
  const window_ = await app.electron.browserWindow(page);
  await window_.evaluate(({ webContents }) => {
    globalThis.refused = new Promise((resolve) =>
      webContents.once('will-navigate', (it) => resolve(it.defaultPrevented)),
    );
  });
  await page.evaluate(() => location.assign('coppice-app://window/other.html'));
  expect(await app.electron.evaluate(() => globalThis.refused)).toBe(true);
  expect(page.url()).toBe(url);
});

test('the page is sandboxed, gets no permissions, and reads no files', async ({ app, world }) => {
  const page = await app.launch();
  const window = await app.electron.browserWindow(page);
  expect(await window.evaluate((it) => it.webContents.getLastWebPreferences())).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    webviewTag: false,
  });
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  const own = pathToFileURL(path.join(world.local, 'a.txt')).href;
  await expect(page.evaluate((url) => fetch(url), own)).rejects.toThrow('Failed to fetch');
  const statusOf = (url) => app.electron.evaluate(async ({ net }, it) => (await net.fetch(it)).status, url);
  expect(await statusOf('coppice-app://window/index.html')).toBe(200);
  expect(await statusOf('coppice-app://window/..%2f..%2fpackage.json')).toBe(404);
});

test('HTML and shell syntax in names and replies stay text', async ({ app, world }) => {
  // No spaces or slashes, so that it is also a valid name for a branch, a file and a folder.
  const syntax = (label) => `${label}<x-mark>&amp;$(>ran)\`>ran\`;'"{{name}}$t(x)`;
  const [project, title, branch, file, reply] = ['project', '--title', 'branch', '--file', 'reply'].map(syntax);
  const local = world.repository(project);
  const model = await installAgents(world);
  write(world.root, { 'agents-bin/code': '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/opened"\n' });
  fs.chmodSync(path.join(world.root, 'agents-bin/code'), 0o755);
  const page = await app.launch();
  await page.evaluate(() => {
    // Called for every element of that name that the page ever makes.
    customElements.define(
      'x-mark',
      class extends HTMLElement {
        connectedCallback() {
          window.becameHtml = true;
        }
      },
    );
  });
  const log = page.getByRole('log', { name: 'Conversation' });
  const thread = await app.openThread({ title, agent: { name: 'codex' } }, local);
  await expect(page.getByRole('heading', { name: title })).toBeVisible();
  await expect(sidebarRow(page, title)).toBeVisible();
  await expect(sidebar(page)).toContainText(project);

  await test.step('a reply, as prose and as code', async () => {
    await app.call('environment.trust', { projectId: thread.projectId });
    await send(page, script('Answer', { say: `Prose <x-mark>here</x-mark>\n\n\`\`\`html\n${reply}\n\`\`\`` }));
    await expect(log).toContainText(reply);
    await expect(log).toContainText('Prose <x-mark>here</x-mark>');
  });

  await test.step('a file link, which opens the editor at its line', async () => {
    await send(page, script('Link', { say: 'See [the lines](lines.txt:7).' }));
    await log.getByRole('link', { name: 'the lines' }).click();
    await expect(() => expect(read(world.root, 'opened')).toContain(path.join(thread.cwd, 'lines.txt:7'))).toPass();
  });

  await test.step('a branch', async () => {
    await button(page, 'Create branch here').click();
    await page.getByRole('textbox', { name: 'Branch name' }).fill(branch);
    await page.keyboard.press('Enter');
    await expect(whereabouts(page)).toContainText(branch);
    expect(world.branchOf(thread.cwd)).toBe(branch);
  });

  await test.step('a file in review, in an editor and in a commit', async () => {
    write(thread.cwd, { [file]: `${reply}\n` });
    await button(page, 'Changes').click();
    await expect(page.getByRole('region', { name: file, exact: true })).toContainText(reply);
    await app.call('editor.open', { threadId: thread.id, file, openerId: 'code' });
    await expect(() => expect(read(world.root, 'opened')).toContain(`\n${path.join(thread.cwd, file)}\n`)).toPass();
    await button(page, 'Commit').click();
    await page.getByRole('textbox', { name: 'Message' }).fill(title);
    await button(page.getByRole('dialog'), 'Commit').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    expect(world.git(thread.cwd, 'log', '-1', '--format=%s')).toBe(title);
  });

  await test.step('a terminal, a handoff and its refusal', async () => {
    await page.keyboard.press('ControlOrMeta+j');
    const terminal = page.getByRole('region', { name: 'Terminal', exact: true });
    await terminal.locator('.xterm').click();
    await page.keyboard.type('git branch --show-current\n');
    await expect(terminal).toContainText(branch);
    write(local, { [file]: 'ignored', '.git/info/exclude': '--file*' });
    await button(page, 'Hand off').click();
    await expect(page.getByRole('dialog')).toContainText(file);
    await page.keyboard.press('Escape');
    fs.rmSync(path.join(local, file));
    await button(page, 'Hand off').click();
    await button(page.getByRole('dialog'), 'Hand off').click();
    await expect(whereabouts(page)).toContainText('Local');
    expect([world.branchOf(local), read(local, file)]).toEqual([branch, `${reply}\n`]);
  });

  await test.step('the worktree list, search and the command menu', async () => {
    await button(sidebar(page), /^Worktrees/).click();
    await expect(page.getByTestId('worktree-row').first()).toContainText(title);
    await page.keyboard.press('ControlOrMeta+Shift+f');
    await page.getByPlaceholder('Search titles and conversations').fill('<x-mark>');
    await expect(page.getByRole('option').first()).toContainText(title);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
    await runCommand(page, title);
    await expect(page.getByRole('heading', { name: title })).toBeVisible();
  });

  expect(await page.evaluate(() => window.becameHtml)).toBeUndefined();
  await app.quit();
  model.close();
  expect(fs.readdirSync(world.root, { recursive: true }).filter((name) => path.basename(name) === 'ran')).toEqual([]);
});
