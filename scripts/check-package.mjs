// npm installs native modules for one system and processor only, and a package for another would fail at the user's.
import fs from 'node:fs';
import path from 'node:path';
import { Arch } from 'electron-builder';

export default function checkPackage({ packager, appOutDir, electronPlatformName, arch }) {
  const target = `${electronPlatformName}-${Arch[arch]}`;
  const unpacked = path.join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked');
  const addons = fs.readdirSync(unpacked, { recursive: true }).filter((file) => file.endsWith('.node'));
  const { dependencies } = JSON.parse(fs.readFileSync(path.join(packager.projectDir, 'package.json'), 'utf8'));
  const missing = Object.keys(dependencies).filter(
    (name) => !addons.some((file) => file.includes(path.normalize(name)) && file.includes(target)),
  );
  if (missing.length > 0) throw new Error(`No ${target} build of ${missing.join(', ')}. Build on a ${target} machine.`);
}
