// What runs beside the window. It loads after the window has begun to, and never holds up the first paint.
import { app } from 'electron';
import { subscribe } from '../events';
import { startLog } from './log';
import { offerEditMenu } from './menu';
import { saveRemembered } from './remembered';
import { applyTheme, mainWindow } from './window';

export function startServices(): void {
  const window = mainWindow();
  if (!window) return;
  startLog(window.webContents, app.getVersion());
  offerEditMenu(window.webContents);
  subscribe((event) => event.type === 'settings.changed' && applyTheme());
  app.once('before-quit', (event) => {
    event.preventDefault();
    void saveRemembered().finally(() => app.exit());
  });
}
