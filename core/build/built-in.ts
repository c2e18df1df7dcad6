import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

const withEntry = (folders: string[]) => folders.filter((folder) => existsSync(`${folder}/src/index.ts`));
export const packs = withEntry(readdirSync('.').filter((name) => name.startsWith('plugin-')));
export const plugins = withEntry(existsSync('plugins') ? readdirSync('plugins').map((name) => `plugins/${name}`) : []);

/** The module of every plugin that the host ships with, which has no source file. */
export const BUILT_IN = resolve('built-in.ts');

function sourceOfBuiltIn(): string {
  const stacks = JSON.parse(readFileSync('stacks.json', 'utf8')).packs;
  const folders = [...plugins, ...packs];
  const entries = { bundled: [] as string[], carried: [] as string[] };
  for (const [index, folder] of folders.entries()) {
    // A plugin that stacks.json lists is carried as a pack, and so is set up only where it is detected.
    const pack = packs.includes(folder) ? `webscope-${folder}` : stacks[basename(folder)]?.pack;
    entries[pack ? 'carried' : 'bundled'].push(`'${pack ?? basename(folder)}': plugin${index}`);
  }
  return [
    ...folders.map((folder, index) => `import plugin${index} from './${folder}/src/index.ts';`),
    ...Object.entries(entries).map(([origin, named]) => `export const ${origin} = { ${named.join()} };`),
  ].join('\n');
}

export const withBuiltInPlugins: Plugin = {
  name: 'with-built-in-plugins',
  setup(build) {
    build.onResolve({ filter: /built-in\.ts$/ }, ({ path }) =>
      resolve(path) === BUILT_IN ? { path: 'built-in', namespace: 'webscope' } : undefined,
    );
    build.onLoad({ filter: /^built-in$/, namespace: 'webscope' }, () => ({
      contents: sourceOfBuiltIn(),
      resolveDir: '.',
    }));
  },
};
