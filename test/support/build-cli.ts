import { build } from 'vite';

export default async function buildCli() {
  await build({ configFile: 'vite.cli.config.ts' });
}
