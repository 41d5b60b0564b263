import { expect, test } from './support/app';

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
