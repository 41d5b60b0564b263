// What Electron itself costs: one window of the same size, with no menu and no script.
const { app, BrowserWindow, Menu } = require('electron');

Menu.setApplicationMenu(null);
app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 820 }).loadURL('data:text/html,<p>Empty</p>'));
