import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { z } from 'zod';
import { manifestSchema } from '../src/config/schema.ts';
import { writeBuildId } from './build-id.ts';
import { BUILT_IN, packs, plugins, withBuiltInPlugins } from './built-in.ts';
import { writeFactShapes } from './fact-shapes.ts';
import { writeNotices } from './notices.ts';
import { withLightProtocolSchemas } from './protocol-schemas.ts';
import { withSharedShapes } from './shared-shapes.ts';
import { inOneStartUpChunk } from './start-up-chunk.ts';
import { withoutStartUpWeight } from './start-up-weight.ts';
import { writeToolDefinitions } from './tool-definitions.ts';

const dependenciesOf = (folder: string) =>
  Object.keys(JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')).dependencies ?? {});

const forNode = {
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  mainFields: ['module', 'main'],
  // A pack's PHP and Python are files of their own, which it imports as text.
  loader: { '.php': 'text', '.py': 'text' },
  chunkNames: 'chunks/[name]-[hash]',
  // Names stay, for stack traces and for functions that are sent to a page as text.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
  logLevel: 'warning',
  banner: {
    js: "const require=process.getBuiltinModule('node:module').createRequire(import.meta.url);",
  },
} satisfies BuildOptions;

const forPage = {
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'chrome120',
  metafile: true,
} satisfies BuildOptions;

/** `x.worker.ts` runs in a thread or process of its own, and `x.command.ts` is `webscope x` with no host loaded. */
const sideEntriesOf = (folder: string) =>
  readdirSync(`${folder}/src`, { recursive: true, encoding: 'utf8' }).flatMap((file) => {
    const source = join(folder, 'src', file);
    if (file.endsWith('.worker.ts')) return { in: source, out: `workers/${basename(file, '.ts')}` };
    return file.endsWith('.command.ts') ? { in: source, out: `commands/${basename(file, '.command.ts')}` } : [];
  });

/** One bundle for the host, its plugins and the packs that it carries, so that they share one copy of the API. */
async function buildHost(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  const host = build({
    ...forNode,
    outdir: 'dist',
    plugins: [withoutStartUpWeight, withLightProtocolSchemas, inOneStartUpChunk, withBuiltInPlugins, withSharedShapes],
    entryPoints: [
      { in: 'core/src/cli/main.ts', out: 'cli' },
      { in: 'core/src/cli/mcp.ts', out: 'mcp' },
      { in: 'plugins/browse/src/library.ts', out: 'library' },
      { in: 'core/src/entries/plugin.ts', out: 'plugin' },
      { in: 'core/src/entries/script.ts', out: 'script' },
      { in: 'core/src/entries/testing.ts', out: 'testing' },
      { in: BUILT_IN, out: 'built-in' },
      ...['core', ...plugins].flatMap(sideEntriesOf),
    ],
    // zod is a dependency for its types, and bundled because start-up needs it.
    external: dependenciesOf('.').filter((name) => name !== 'zod'),
  });
  const page = build({
    ...forPage,
    format: 'iife',
    entryPoints: [
      { in: 'core/src/browser/page/index.ts', out: 'page' },
      { in: 'core/src/browser/page/audit/axe.ts', out: 'axe' },
    ],
    // Else axe would register itself with an app's AMD loader.
    define: { define: 'undefined' },
  });
  const bridge = build({
    ...forPage,
    format: 'esm',
    entryPoints: [{ in: 'core/src/browser/page/bridge/index.ts', out: 'bridge' }],
  });
  // One file with nothing to install, since `export` copies it beside each spec.
  const specSupport = page.then(() =>
    build({
      ...forNode,
      splitting: false,
      banner: { js: '// Written by Webscope for its exported specs. Each export replaces it.' },
      entryPoints: [{ in: 'core/src/browser/flows/playwright/app.ts', out: 'playwright' }],
      outdir: 'dist',
      define: { PAGE_SCRIPT: JSON.stringify(readFileSync('dist/page.js', 'utf8')) },
    }),
  );
  await Promise.all([host, bridge, specSupport]);
  writeNotices('dist', [(await host).metafile, (await page).metafile]);
  writeFactShapes();
  writeBuildId(Object.keys((await host).metafile.outputs));
  await writeToolDefinitions();
  writeFileSync('dist/schema.json', JSON.stringify(z.toJSONSchema(manifestSchema, { io: 'input', target: 'draft-7' })));
}

async function buildPack(folder: string): Promise<void> {
  const outdir = `${folder}/dist`;
  rmSync(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    ...forNode,
    outdir,
    plugins: [withSharedShapes],
    entryPoints: [`${folder}/src/index.ts`],
    external: ['webscope/plugin', 'webscope/script', ...dependenciesOf(folder)],
  });
  writeNotices(outdir, [metafile]);
}

await Promise.all([buildHost(), ...packs.map(buildPack)]);
