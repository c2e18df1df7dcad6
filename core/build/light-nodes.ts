import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';

/** Its class `Node` keeps a number under the key 0, for which V8 makes each node on a slow path. */
const CHANGES: [RegExp, string][] = [
  [/(?<=^var Node = class \{[^[]*)\[0\] = 0;/m, 'other = 0;'],
  [/this\[0\] = other;/, 'this.other = other;'],
  [/\bnode\[0\]/g, 'node.other'],
];

/** Bundles web-tree-sitter, with nodes that are quicker to make. */
export const withLightNodes: Plugin = {
  name: 'with-light-nodes',
  setup(build) {
    build.onLoad({ filter: /web-tree-sitter\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      for (const [from, to] of CHANGES) {
        if (contents.search(from) < 0) throw new Error(`web-tree-sitter no longer has ${from}.`);
        contents = contents.replace(from, to);
      }
      return { contents };
    });
    // It looks for this beside itself.
    const runtime = 'web-tree-sitter.wasm';
    build.onEnd(({ errors }) => {
      if (errors.length === 0)
        copyFileSync(join('node_modules/web-tree-sitter', runtime), join('dist/chunks', runtime));
    });
  },
};
