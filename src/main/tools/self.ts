// How to run Coppice's own command line: from a checkout, from an npm install, or inside the packaged app.
import fs from 'node:fs';
import path from 'node:path';
import { bin } from '../../../package.json';
import { home } from '../storage/paths';

function packageFolder(folder: string): string {
  const parent = path.dirname(folder);
  const isTop = folder.endsWith('.asar') || fs.existsSync(path.join(folder, 'package.json'));
  return parent === folder || isTop ? folder : packageFolder(parent);
}

/** The app's executable stands in for Node, which the user need not have. */
export const ownCommand = (...args: string[]) => ({
  command: process.execPath,
  args: [path.join(packageFolder(__dirname), bin.coppice), ...args],
  env: { COPPICE_HOME: home(), ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }) },
});
