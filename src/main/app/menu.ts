import { app, dialog, Menu, type MenuItemConstructorOptions, shell } from 'electron';
import type { NativeMenuItem } from '../../shared/bridge';
import { t } from '../../shared/i18n';
import { appIcon } from './files';
import { ask } from './intents';
import { logFile } from './log';
import { mainWindow } from './window';

const separator = { type: 'separator' } as const;

// Electron's own labels for roles are English in every language, so each is given one.
const editItems = (): MenuItemConstructorOptions[] => [
  { role: 'cut', label: t('Cut') },
  { role: 'copy', label: t('Copy') },
  { role: 'paste', label: t('Paste') },
  { role: 'selectAll', label: t('Select all') },
];

function showAbout(): void {
  const window = mainWindow();
  const about = { title: t('About Coppice'), message: `Coppice ${app.getVersion()}`, icon: appIcon(64) };
  if (window) void dialog.showMessageBox(window, { ...about, buttons: [t('Close')] });
}

const macAppMenu = (settings: MenuItemConstructorOptions[]): MenuItemConstructorOptions => ({
  role: 'appMenu',
  submenu: [
    { role: 'about', label: t('About Coppice') },
    separator,
    ...settings,
    separator,
    { role: 'services', label: t('Services') },
    separator,
    { role: 'hide', label: t('Hide Coppice') },
    { role: 'hideOthers', label: t('Hide others') },
    { role: 'unhide', label: t('Show all') },
    separator,
    { role: 'quit', label: t('Quit Coppice') },
  ],
});

const macWindowMenu = (): MenuItemConstructorOptions => ({
  role: 'windowMenu',
  label: t('Window'),
  submenu: [
    { role: 'minimize', label: t('Minimize') },
    { role: 'zoom', label: t('Zoom') },
    separator,
    { role: 'front', label: t('Bring all to front') },
  ],
});

const entryFor = ({ id, title, keys }: NativeMenuItem): MenuItemConstructorOptions => ({
  label: title,
  accelerator: keys?.replace('Mod', 'CmdOrCtrl'),
  // The window handles the keys itself, so that a terminal can keep Ctrl+K and the like.
  registerAccelerator: false,
  click: () => ask({ actionId: id }),
});

const groupOf = (item: NativeMenuItem | undefined) => item?.id.split('.')[0];

const inGroups = (items: NativeMenuItem[]) =>
  items.flatMap((item, at) => [
    ...(at > 0 && groupOf(item) !== groupOf(items[at - 1]) ? [separator] : []),
    entryFor(item),
  ]);

export function installMenu(items: NativeMenuItem[]): void {
  const mac = process.platform === 'darwin';
  const isSettings = ({ id }: NativeMenuItem) => id === 'page.settings';
  const settings = items.filter(isSettings).map(entryFor);
  const actionsOf = (menu: NativeMenuItem['menu']) => items.filter((item) => item.menu === menu && !isSettings(item));
  const template: MenuItemConstructorOptions[] = [
    ...(mac ? [macAppMenu(settings)] : []),
    {
      label: t('File'),
      submenu: [
        ...actionsOf('file').map(entryFor),
        separator,
        ...(mac ? [] : [...settings, separator]),
        mac ? { role: 'close', label: t('Close window') } : { role: 'quit', label: t('Quit') },
      ],
    },
    {
      role: 'editMenu',
      label: t('Edit'),
      submenu: [{ role: 'undo', label: t('Undo') }, { role: 'redo', label: t('Redo') }, separator, ...editItems()],
    },
    {
      label: t('View'),
      submenu: [
        ...inGroups(actionsOf('view')),
        separator,
        { role: 'resetZoom', label: t('Actual size') },
        { role: 'zoomIn', label: t('Zoom in') },
        { role: 'zoomOut', label: t('Zoom out') },
        { role: 'togglefullscreen', label: t('Toggle full screen') },
        ...(app.isPackaged ? [] : [{ role: 'toggleDevTools', label: t('Toggle developer tools') } as const]),
      ],
    },
    { label: t('Go'), submenu: inGroups(actionsOf('go')) },
    ...(mac ? [macWindowMenu()] : []),
    {
      role: 'help',
      label: t('Help'),
      submenu: [
        { label: t('Show log file'), click: () => shell.showItemInFolder(logFile()) },
        ...(mac ? [] : [separator, { label: t('About Coppice'), click: showAbout }]),
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Cut, copy and paste on a right click, which Electron does not offer by itself. */
export function offerEditMenu(contents: Electron.WebContents): void {
  contents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    Menu.buildFromTemplate(editItems().filter(({ role }) => isEditable || role === 'copy')).popup();
  });
}
