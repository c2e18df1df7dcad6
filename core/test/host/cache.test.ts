import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { connect } from '../../build/mcp-client.ts';
import { CacheFolder, cachePath } from '../../src/host/memory/cache-folder.ts';
import { cli } from '../support/cli.ts';
import { tempProject, writeFiles } from '../support/index.ts';
import { laravelApp, packSource } from '../support/packs.ts';

/** A pack as API 1 was released: it says nothing of a cache. It logs each time that it computes. */
const pack = (paths, head = '') =>
  `${head}\n${packSource(
    'lines',
    `facts: { async route({ files, exec }) {
      console.error('computing');
      return (${paths}).map((path) => ({ method: 'GET', path, handler: 'h', file: 'a.route', line: 1 }));
    } }`,
  )}`;
const FROM_FILES = `await Promise.all((await files.glob('*.route')).map(files.read))`;

function project(files) {
  const root = tempProject({ 'webscope.json': { plugins: ['./pack.js'] }, 'a.route': '/a', 'README.md': '', ...files });
  const cache = join(tempProject(), 'cache');
  /** In a new process: the paths of the routes, and whether they had to be computed. */
  async function ask(env) {
    const { stdout, stderr } = await cli(['run', 'routes'], { cwd: root, env: { WEBSCOPE_CACHE: cache, ...env } });
    const paths = [...stdout.matchAll(/GET (\S+)/g)].map(([, path]) => path).join();
    return `${paths || stdout} ${stderr.includes('computing') ? 'computed' : 'kept'}`;
  }
  const entries = () => (existsSync(cache) ? readdirSync(cache) : []).map((name) => join(cache, name));
  return { root, cache, ask, entries, write: (more) => writeFiles(root, more) };
}

test('facts outlive the process, until the content of what was read changes', async () => {
  const { ask, write } = project({ 'pack.js': pack(FROM_FILES) });
  expect([await ask(), await ask()]).toEqual(['/a computed', '/a kept']);
  write({ 'README.md': 'More', 'NOTES.md': 'New', 'a.route': '/a' });
  expect(await ask()).toBe('/a kept');
  write({ 'b.route': '/b' });
  expect(await ask()).toBe('/a,/b computed');
});

test('a kept answer that rests on a few files and a glob shows each change to them', async () => {
  const adapter = `pure: true, adapters: { lines: { description: 'Lines', pure: true, async run({ files }) {
    console.error('computing');
    return [...${FROM_FILES}, await files.exists('flag')].join();
  } } }`;
  const { root, cache, write } = project({ 'pack.js': packSource('lines', adapter), '.ignore': 'flag' });
  const answers = [];
  const edits = [
    {},
    { 'README.md': 'More' },
    { 'a.route': '/b' },
    { 'c.route': '/c' },
    { flag: '' },
    { '.ignore': 'c.*' },
  ];
  for (const edit of edits) {
    write(edit);
    const { stdout, stderr } = await cli(['run', 'lines'], { cwd: root, env: { WEBSCOPE_CACHE: cache } });
    answers.push(`${stdout} ${stderr.includes('computing') ? 'computed' : 'kept'}`);
  }
  expect(answers).toEqual([
    '/a,false computed',
    '/a,false kept',
    '/b,false computed',
    '/b,/c,false computed',
    '/b,/c,true computed',
    '/b,true computed',
  ]);
});

test('a running server analyses nothing again after an edit to a README', async () => {
  const { root, write } = project({ 'pack.js': pack(`[...${FROM_FILES}, '/run' + ++runs]`, 'let runs = 0;') });
  const server = await connect({ cwd: root });
  const run = async () => /\/run\d/.exec((await server.call('run', { script: 'routes' })).text)?.[0];
  const runs = [await run()];
  write({ 'README.md': 'More' });
  runs.push(await run());
  write({ 'a.route': '/b' });
  runs.push(await run());
  await server.close();
  expect(runs).toEqual(['/run1', '/run1', '/run2']);
});

test("an edit to a pack's code or to the manifest is a new version", async () => {
  const { ask, write } = project({
    'pack.js': pack('[path]', `import { path } from './lib/path.ts';`),
    'lib/path.ts': `export const path: string = '/one';`,
  });
  expect([await ask(), await ask()]).toEqual(['/one computed', '/one kept']);
  write({ 'lib/path.ts': `export const path: string = '/two';` });
  expect(await ask()).toBe('/two computed');
  write({ 'webscope.json': { plugins: [['./pack.js', { flavour: 'other' }]] } });
  expect(await ask()).toBe('/two computed');
});

test.each([
  ['the disk', `[readFileSync('a.route', 'utf8')]`, `import { readFileSync } from 'node:fs';`],
  ['the environment', `[process.env.ROUTE ?? '/a']`, ''],
  ['a program', `[(await exec(['cat', 'a.route'])).stdout]`, ''],
])('a provider that reads %s by itself is not cached', async (_, paths, head) => {
  const { ask } = project({ 'pack.js': pack(paths, head) });
  expect([await ask(), await ask()]).toEqual(['/a computed', '/a computed']);
});

test.each([
  ['in the worker', ''],
  ['on the main thread', 'live: true,'],
])('a pack that says nothing of purity shares its variables with an adapter that could run %s', async (_, flag) => {
  const parts = `facts: { route() { index.push('/seen'); return []; } },
    adapters: { index: { description: 'Index', ${flag} run: async ({ facts }) => (await facts('route'), 'has ' + index) } }`;
  const { root, cache } = project({ 'pack.js': `const index = [];\n${packSource('sharing', parts)}` });
  const ask = async () => (await cli(['run', 'index'], { cwd: root, env: { WEBSCOPE_CACHE: cache } })).stdout.trim();
  expect([await ask(), await ask()]).toEqual(['has /seen', 'has /seen']);
});

test('an installed first-party pack is cached, as the carried one is', async () => {
  const { root, cache, ask, entries } = project({
    ...laravelApp(),
    'webscope.json': { plugins: ['webscope-plugin-laravel'] },
  });
  for (const part of ['dist', 'package.json'])
    cpSync(join('plugin-laravel', part), join(root, 'node_modules/webscope-plugin-laravel', part), { recursive: true });
  await ask();
  // V8 sometimes writes a text with two bytes to a character.
  const stored = entries().map((file) => readFileSync(file, 'latin1').replaceAll('\0', ''));
  expect(stored.filter((text) => text.includes('NoteController@index'))).toHaveLength(2);
  expect([cache, ...entries()].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);
});

test('a damaged cache is rebuilt, also by two servers at once', async () => {
  const { ask, entries } = project({ 'pack.js': pack(FROM_FILES) });
  await ask();
  const [first, ...others] = entries();
  truncateSync(first, 40);
  for (const file of others) writeFileSync(file, readFileSync(file, 'latin1').replaceAll('/a', '/z'), 'latin1');
  const both = await Promise.all([ask(), ask()]);
  expect(both.map((answer) => answer.split(' ')[0])).toEqual(['/a', '/a']);
  expect(both).toContain('/a computed');
});

test('a cache folder that cannot be made costs only time', async () => {
  const { root, ask } = project({ 'pack.js': pack(FROM_FILES) });
  expect(await ask({ WEBSCOPE_CACHE: join(root, 'README.md', 'cache') })).toBe('/a computed');
});

test('no secret is written, whether from .env or from the source', async () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const { ask, write, entries } = project({
    'pack.js': pack(`[(await files.dotenv('.env')).HOOK, await files.read('a.route')]`),
    '.env': 'HOOK=/open\nAPI_SECRET=plum-tree-river',
  });
  expect([await ask(), await ask()]).toEqual(['/open,/a computed', '/open,/a kept']);
  write({ 'a.route': `/${token}` });
  await ask();
  write({ 'a.route': '/a', '.env': 'HOOK=/hook/plum-tree-river\nAPI_SECRET=plum-tree-river' });
  expect(await ask()).toMatch(/^\/hook\/.* computed$/);
  const stored = entries().map((file) => readFileSync(file, 'latin1').replaceAll('\0', ''));
  expect(stored.join()).toContain('/open');
  expect(stored.join()).not.toMatch(/plum-tree-river|ghp_/);
});

test('a value of .env that was copied into the source is neither shown nor written, though no pack reads .env', async () => {
  const { ask, entries } = project({
    'pack.js': pack(FROM_FILES),
    '.env': 'BOT_TOKEN=kestrel77marmot',
    'a.route': '/bot/kestrel77marmot',
  });
  expect([await ask(), await ask()]).toEqual(['/bot/•••• computed', '/bot/•••• computed']);
  const stored = entries().map((file) => readFileSync(file, 'latin1').replaceAll('\0', ''));
  expect(stored.join()).not.toContain('kestrel77');
});

describe('the folder', () => {
  test('drops what was used longest ago, and no file of anybody else', () => {
    const path = tempProject({ 'mine.txt': 'x'.repeat(5000) });
    const folder = new CacheFolder(path, { bytes: 2500, entries: 10 });
    for (const key of ['a', 'b']) folder.set(key, key.repeat(1000));
    for (const name of readdirSync(path)) utimesSync(join(path, name), 1, 1);
    folder.get('a');
    folder.set('c', 'c'.repeat(1000));
    folder.trim();
    expect(['a', 'b', 'c'].map((key) => folder.get(key)?.[0])).toEqual(['a', undefined, 'c']);
    expect(readdirSync(path)).toContain('mine.txt');
  });

  test("is the system's place for caches, unless it is named or off", () => {
    expect([
      cachePath({ HOME: '/h' }, 'linux'),
      cachePath({ HOME: '/h', XDG_CACHE_HOME: '/x' }, 'linux'),
      cachePath({ HOME: '/h' }, 'darwin'),
      cachePath({ LOCALAPPDATA: '/l' }, 'win32'),
      cachePath({ HOME: '/h', WEBSCOPE_CACHE: '/c' }),
      cachePath({ HOME: '/h', WEBSCOPE_CACHE: 'OFF' }),
      cachePath({}),
    ]).toEqual([
      '/h/.cache/webscope',
      '/x/webscope',
      '/h/Library/Caches/webscope',
      '/l/webscope',
      '/c',
      undefined,
      undefined,
    ]);
  });
});
