import log from 'electron-log/node';
import { statePath } from '../storage/paths';

export const logFile = () => statePath('logs', 'app.log');

/** Sends this process's warnings and errors, and the window's, to the log file. */
export function startLog(contents: Electron.WebContents, version: string): void {
  // It would look for a package.json in the current folder, and write nothing without one.
  log.transports.file.setAppName('Coppice');
  log.transports.file.resolvePathFn = logFile;
  Object.assign(console, { warn: log.warn, error: log.error });
  // Running turns matter more than one stray failure, so it is logged and the app goes on.
  process.on('uncaughtException', log.error).on('unhandledRejection', log.error);
  contents.on('console-message', ({ level, message }) => level === 'error' && log.error('window:', message));
  log.info(`Coppice ${version} started on ${process.platform}, Electron ${process.versions.electron}`);
}
