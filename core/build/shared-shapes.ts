import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

/** As the formatter writes it. Parsing every file would double the build's time, so a test checks that no string holds this. */
export const BEFORE_LEADING_SPREAD = /\{\s+(?=\.\.\.)/g;

/**
 * The V8 of Node 20 gives each `{ ...place, name }` a hidden class of its own. That takes ten times as long, and slows
 * all code that reads the object. A literal that starts with anything else is spared, so each gets a start that changes nothing.
 */
export const withSharedShapes: Plugin = {
  name: 'with-shared-shapes',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(BEFORE_LEADING_SPREAD, '$&__proto__: Object.prototype, '),
      loader: 'ts',
    }));
  },
};
