import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (file: string) => fileURLToPath(new URL(`core/src/api/${file}`, import.meta.url));

export default defineConfig({
  resolve: { alias: { 'webscope/plugin': source('plugin.ts'), 'webscope/testing': source('testing.ts') } },
  test: {
    include: ['{core,plugins/*,plugin-*}/test/**/*.test.ts'],
    globalSetup: 'core/test/support/scratch.ts',
    // Tests start real servers and browsers; no test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
  },
});
