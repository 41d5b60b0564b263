// `npm install --global git+URL` builds in a temporary clone by running `npm install` there, still with `--global`.
// That replaces the folder that is being installed with a link to the clone, which npm then deletes.
import fs from 'node:fs';
import path from 'node:path';
import { forNpm, root, run } from './run.mjs';

/** Puts a real folder back, with the dependencies that were in it, for npm to unpack the package into. */
export function mendGlobalInstall() {
  const { npm_config_global: global, npm_config_global_prefix: prefix } = process.env;
  if (global !== 'true' || !prefix || !path.basename(root).startsWith('git-clone')) return;
  const folder = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'coppice');
  if (!fs.lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() || fs.realpathSync(folder) !== root) return;
  fs.unlinkSync(folder);
  fs.mkdirSync(folder);
  for (const name of ['package.json', 'package-lock.json'])
    fs.copyFileSync(path.join(root, name), path.join(folder, name));
  const here = ['--global=false', '--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund'];
  // Naming what to include replaces the inherited --include=dev, which would outweigh --omit.
  run('npm', ['ci', '--omit=dev', '--include=optional', ...here], { cwd: folder, ...forNpm });
}
