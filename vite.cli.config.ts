import { isBuiltin } from 'node:module';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';
import manifest from './package.json' with { type: 'json' };

const alwaysNeeded = /^node:(child_process|fs|os|path|process|util|events|vm|timers\/promises)$/;

/** The bundler would require every external module at the top. A CommonJS stand-in is required on first use. */
const lazyExternals: Plugin = {
  name: 'lazy-externals',
  enforce: 'pre',
  resolveId(id, importer) {
    if (importer?.startsWith('\0lazy:')) return { id, external: true };
    const isExternal = isBuiltin(id) || id in manifest.dependencies;
    return isExternal && !alwaysNeeded.test(id) ? `\0lazy:${id}.cjs` : null;
  },
  load: (id) => (id.startsWith('\0lazy:') ? `module.exports = require('${id.slice(6, -4)}');` : null),
};

/** One character outside ASCII would make Node decode, and V8 store, the whole source at two bytes a character. */
const asciiOnly: Plugin = {
  name: 'ascii-only',
  generateBundle(_options, files) {
    const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    for (const file of Object.values(files))
      if (file.type === 'chunk') file.code = file.code.replace(/[\u0080-\uffff]/g, escaped);
  },
};

// One file each, whose modules start on first use: resolving and reading many chunks took longer than most commands.
const bundle = (name: string, input: string, emptyOutDir: boolean): EnvironmentOptions => ({
  consumer: 'server',
  resolve: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    target: 'node20',
    outDir: 'out/cli',
    emptyOutDir,
    rolldownOptions: {
      input,
      output: {
        format: 'cjs',
        entryFileNames: `${name}.cjs`,
        codeSplitting: false,
        dynamicImportInCjs: false,
        comments: false,
        minify: { compress: false, mangle: false },
      },
    },
  },
});

/** The command line, built apart from the app so that it runs on plain Node. */
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  plugins: [lazyExternals, asciiOnly],
  environments: {
    program: bundle('program', 'src/cli/main.ts', true),
    boot: bundle('coppice', 'src/cli/boot.ts', false),
  },
  builder: {
    async buildApp(builder) {
      for (const name of ['program', 'boot']) await builder.build(builder.environments[name]);
    },
  },
});
