// Measurements inside a running window.
import fs from 'node:fs';
import { ms } from './measure';

/** Milliseconds from the last click or key of `action` until a frame shows `selector`, with `text` in it. */
export async function untilShown(page, action: () => Promise<unknown>, selector: string, text = '') {
  await page.evaluate(
    ([selector, text]) => {
      let began = performance.now();
      const listening = new AbortController();
      for (const type of ['click', 'keydown', 'input']) {
        addEventListener(type, (event) => (began = event.timeStamp), { capture: true, signal: listening.signal });
      }
      window.shown = new Promise((resolve, reject) => {
        const observer = new MutationObserver(() => {
          if (![...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text))) return;
          observer.disconnect();
          listening.abort();
          clearTimeout(patience);
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
        });
        const patience = setTimeout(() => reject(new Error(`${selector} never showed "${text}"`)), 30_000);
        observer.observe(document.body, { childList: true, subtree: true, characterData: true, attributes: true });
      });
    },
    [selector, text],
  );
  await action();
  return page.evaluate(() => window.shown);
}

/** Follows a link to the thread, as a notification does. */
export const showThread = (app, { id }, selector = `[data-thread="${id}"] [role=log]`, text = '') =>
  untilShown(
    app.page,
    () => app.electron.evaluate(({ app }, id) => app.emit('open-url', {}, `coppice://thread/${id}`), id),
    selector,
    text,
  );

export const taskColumns = ['Longest renderer task', 'Longest main-process task'];

/**
 * The longest task of the renderer's and the main process's own threads during `action`, from Chromium's trace.
 * Beside the clock's time is the most processor time that a task took, which other programs do not lengthen.
 */
export async function longestTasks({ electron }, action: () => Promise<unknown>) {
  await electron.evaluate(({ contentTracing }) =>
    contentTracing.startRecording({ included_categories: ['toplevel'], excluded_categories: ['*'] }),
  );
  await action();
  const file = await electron.evaluate(({ contentTracing }) => contentTracing.stopRecording());
  const { traceEvents } = JSON.parse(fs.readFileSync(file, 'utf8'));
  fs.rmSync(file);
  return ['CrRendererMain', 'CrBrowserMain'].map((name) => {
    const threads = traceEvents.filter((event) => event.name === 'thread_name' && event.args.name === name);
    const tasks = traceEvents.filter(
      ({ dur, pid, tid }) => dur && threads.some((it) => it.pid === pid && it.tid === tid),
    );
    if (tasks.length === 0) throw new Error(`The trace has no task of ${name}`);
    const most = (field) => ms(tasks.reduce((longest, task) => Math.max(longest, task[field] ?? 0), 0) / 1000);
    return `${most('dur')} (CPU ${most('tdur')})`;
  });
}
