import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { BUILT_IN } from './built-in.ts';

/** With all that they import, this is what every host loads. */
const AT_START = [
  ...[
    'entries/plugin.ts',
    'host/host.ts',
    'host/call.ts',
    'host/invoke.ts',
    'host/analyse.ts',
    'host/jobs/attendant.ts',
    'tools/sets.ts',
    'tools/run/dispatch.ts',
  ].map((file) => resolve('core/src', file)),
  BUILT_IN,
];
/** These run with no host, and must start quicker still. */
const WITHOUT_HOST =
  /core\/src\/cli\/(main|mcp|session\/[\w-]+)\.ts$|(stop|new-pack|agent|hook)\.command\.ts$|sqlite[\w.-]*\.ts$/;
const HAS_DEFAULT_EXPORT = /\.command\.ts$/;

/**
 * esbuild makes a chunk of each set of files that the same entries reach, and Node spends a millisecond on any chunk.
 * Here each entry, lazy ones too, reaches all that a host starts with, so that this stays in a few chunks.
 */
export const inOneStartUpChunk: Plugin = {
  name: 'in-one-start-up-chunk',
  setup(build) {
    build.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      const file = resolve(resolveDir, path).replaceAll('\\', '/');
      const isEntry = kind === 'entry-point' || kind === 'dynamic-import';
      return isEntry && !WITHOUT_HOST.test(file) ? { path: file, suffix: '?entry' } : undefined;
    });
    build.onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
      if (suffix !== '?entry') return undefined;
      const from = JSON.stringify(path);
      const lines = [
        ...AT_START.map((file) => `import ${JSON.stringify(file)};`),
        `export * from ${from};`,
        HAS_DEFAULT_EXPORT.test(path.replaceAll('\\', '/')) ? `export { default } from ${from};` : '',
      ];
      return { contents: lines.join('\n') };
    });
  },
};
