import { createBuilder } from 'vite';

export default async function buildCli() {
  await (await createBuilder({ configFile: 'vite.cli.config.ts' })).buildApp();
}
