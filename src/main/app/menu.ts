import { app, Menu, type MenuItemConstructorOptions, shell } from 'electron';
import type { NativeMenuItem } from '../../shared/bridge';
import { t } from '../../shared/i18n';
import { ask } from './intents';
import { logFile } from './log';

const separator = { type: 'separator' } as const;

export function installMenu(items: NativeMenuItem[]): void {
  const mac = process.platform === 'darwin';
  const actionsOf = (menu: NativeMenuItem['menu']): MenuItemConstructorOptions[] =>
    items
      .filter((item) => item.menu === menu)
      .map(({ id, title, keys }) => ({
        label: title,
        accelerator: keys?.replace('Mod', 'CmdOrCtrl'),
        // The window handles the keys itself, so that a terminal can keep Ctrl+K and the like.
        registerAccelerator: false,
        click: () => ask({ actionId: id }),
      }));
  const template: MenuItemConstructorOptions[] = [
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    { label: t('File'), submenu: [...actionsOf('file'), separator, { role: mac ? 'close' : 'quit' }] },
    { role: 'editMenu' },
    {
      label: t('View'),
      submenu: [
        ...actionsOf('view'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        ...(app.isPackaged ? [] : [{ role: 'toggleDevTools' } as const]),
      ],
    },
    { label: t('Go'), submenu: actionsOf('go') },
    ...(mac ? [{ role: 'windowMenu' } as const] : []),
    { role: 'help', submenu: [{ label: t('Show log file'), click: () => shell.showItemInFolder(logFile()) }] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Cut, copy and paste on a right click, which Electron does not offer by itself. */
export function offerEditMenu(contents: Electron.WebContents): void {
  contents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup();
  });
}
