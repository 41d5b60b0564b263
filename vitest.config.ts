import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/engine/**/*.test.ts'],
    globalSetup: 'test/support/build-cli.ts',
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
