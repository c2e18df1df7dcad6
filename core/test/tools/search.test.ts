import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, tempProject } from '../support/index.ts';
import { serveProject } from '../support/serve.ts';

async function searching(files, folder) {
  const server = await serveProject(files, folder && { cwd: join(tempProject(files), folder) });
  const search = async (query, more) => (await server.call('search', { query, ...more })).text;
  const filesWith = async (query, more) => (await search(query, { mode: 'files', ...more })).split('\n').slice(1);
  return { ...server, search, filesWith };
}

const SHOP = {
  'app/Billing.php': '<?php\nclass Checkout {\n  function pay() {\n    $a->total();\n    return total();\n  }\n}',
  'src/cart.ts': 'export function total() {\n  return subtotal;\n}',
  'src/a.ts': 'function show() {\n  total();\n}',
  'a/cart.test.ts': 'total();',
  'a.min.js': 'total();',
};

test('hits come by file and symbol: declarations first, tests and generated files last', async () => {
  const { search } = await searching(SHOP);
  expect(await search('total')).toBe(`7 hits in 5 files. read opens one.
src/cart.ts
1: export function total() {
 2: return subtotal;
app/Billing.php
Checkout.pay:
 4: $a->total();
 5: return total();
src/a.ts:2 show: total();
a/cart.test.ts:1: total();
a.min.js:1: total();`);
});

test('the shell gives the same answer, and exits 1 on a failure', async () => {
  const { search, root } = await searching(SHOP);
  const found = await cli(['search', 'to+tal', '--regex', '--path', 'src'], { cwd: root });
  expect(found).toMatchObject({ stdout: await search('total', { path: 'src' }), exitCode: 0 });
  const missing = await cli(['search', 'total', '--path', 'srcs'], { cwd: root });
  expect(missing).toMatchObject({ stdout: 'srcs does not exist. Nearest: src.', exitCode: 1 });
});

test('defs finds declarations by name or pattern, and offers the nearest names', async () => {
  const { search } = await searching(SHOP);
  const defs = (query, more) => search(query, { mode: 'defs', ...more });
  const one = '1 declaration. read {file,symbol} opens one.\n';
  expect(await defs('total')).toBe(`${one}src/cart.ts:1-3 function total`);
  expect(await defs('checkout::pay')).toBe(`${one}app/Billing.php:3-6 method Checkout.pay`);
  expect(await defs('^sh.w$', { regex: true })).toBe(`${one}src/a.ts:1-3 function show`);
  expect(await defs('Chekcout')).toBe('No declaration of "Chekcout". Nearest: Checkout.');
});

test('a query is text, with smart case, unless regex is set', async () => {
  const { search, filesWith } = await searching({ 'a.txt': '--files a.b', 'b.txt': 'AXB', '-': 'dash' });
  expect(await filesWith('--files')).toEqual(['a.txt:1']);
  expect(await filesWith('a.b')).toEqual(['a.txt:1']);
  expect(await filesWith('a.b', { regex: true })).toEqual(['a.txt:1', 'b.txt:1']);
  expect(await filesWith('dash', { path: '-' })).toEqual(['./-:1']);
  expect(await search('A.b')).toBe('No hits. A capital makes the query case-sensitive.');
  expect(await search('x|y')).toBe('No hits. The query was taken literally; set regex for a pattern.');
});

test('patterns that would backtrack are answered', async () => {
  const { search } = await searching({ [`${'a'.repeat(200)}.txt`]: `${'a'.repeat(5000)}!` });
  expect(await search('^(a+)+$', { regex: true })).toBe('No hits.');
  expect(await search('a', { path: `${'*a'.repeat(30)}*b` })).toMatch(/^No file matches/);
});

test('bad input names its cause, and the server lives on', async () => {
  const { call, filesWith } = await searching({ 'a.txt': 'word', 'a.bin': 'word\0' });
  for (const [args, cause] of [
    [{ query: '' }, 'The query is empty'],
    [{ query: 'a(', regex: true }, 'Bad regex: unclosed group'],
    [{ query: 'a\nb' }, 'line by line'],
    [{ query: 'a'.repeat(2001) }, 'The limit is 2000 characters'],
    [{ query: 'word', page: 2 }, 'this search has 1 page'],
    [{ query: 'word', page: 0 }, 'expected 1 or more'],
    [{ query: 'word', path: 'a.bin' }, 'a.bin is binary'],
    [{ query: 'word', path: '*.{a' }, 'glob'],
  ]) {
    expect(await call('search', args)).toEqual({ isError: true, text: expect.stringContaining(cause) });
  }
  expect(await filesWith('word')).toEqual(['a.txt:1']);
});

const IGNORING = {
  '.gitignore': '/deps\n*.log\nlib/made.js',
  'build/a.js': 'word',
  'lib/b.js': 'word',
  'lib/made.js': 'word',
  'lib/c.log': 'word',
  'lib/sub/.git/config': 'word',
  'deps/d.js': 'word',
};

test.each(['no git', 'git', 'a stray ignore file above'])('ignore files decide, with %s', async (kind) => {
  const below = Object.fromEntries(Object.entries(IGNORING).map(([file, text]) => [`app/${file}`, text]));
  const { filesWith, root } = await (kind.includes('stray')
    ? searching({ '.gitignore': '*', ...below }, 'app')
    : searching(IGNORING));
  if (kind === 'git') mkdirSync(join(root, '.git'));
  expect(await filesWith('word')).toEqual(['build/a.js:1', 'lib/b.js:1']);
  expect(await filesWith('word', { path: 'lib' })).toEqual(['lib/b.js:1']);
  expect(await filesWith('word', { path: '*.js' })).toEqual(['build/a.js:1', 'lib/b.js:1']);
  expect(await filesWith('word', { path: 'deps' })).toEqual(['deps/d.js:1']);
});

test('a folder whose contents are all ignored is searched when it is named', async () => {
  const { filesWith } = await searching({
    '.gitignore': 'tmp/*',
    'tmp/b.txt': 'word',
    'storage/logs/.gitignore': '*\n!.gitignore',
    'storage/logs/app.log': 'word',
    'storage/logs/.env': 'word',
  });
  expect(await filesWith('word')).toEqual([]);
  for (const path of ['storage', 'storage/logs', 'storage/logs/*.log'])
    expect(await filesWith('word', { path })).toEqual(['storage/logs/app.log:1']);
  expect(await filesWith('word', { path: 'tmp' })).toEqual(['tmp/b.txt:1']);
});

test('brackets in a real path are not a glob', async () => {
  const { filesWith } = await searching({ 'pages/[id]/a.vue': 'x', 'pages/[id]/b.ts': 'x', 'pages/i/a.vue': 'x' });
  expect(await filesWith('', { path: 'pages/[id]' })).toEqual(['pages/[id]/a.vue', 'pages/[id]/b.ts']);
  expect(await filesWith('', { path: 'pages/[id]/*.vue' })).toEqual(['pages/[id]/a.vue']);
  expect(await filesWith('', { path: './pages/**/*.vue' })).toEqual(['pages/[id]/a.vue', 'pages/i/a.vue']);
});

test('search.dirs and search.extensions set the default scope', async () => {
  const { filesWith, search } = await searching({
    'webscope.json': { search: { dirs: ['app', 'app/sub'], extensions: ['php', '.vue'] } },
    ...Object.fromEntries(['app/sub/a.PHP', 'app/b.vue', 'app/c.js', 'other/d.php'].map((file) => [file, 'word'])),
  });
  expect(await filesWith('word')).toEqual(['app/b.vue:1', 'app/sub/a.PHP:1']);
  expect(await filesWith('word', { path: 'other' })).toEqual(['other/d.php:1']);
  expect(await filesWith('word', { path: 'app/c.js' })).toEqual(['app/c.js:1']);
  expect(await search('absent')).toBe('No hits (the manifest limits search to app .php .vue).');
});

test('a long line is cut around the match, however the file was saved', async () => {
  const line = `${'é'.repeat(900)} needle ${'z'.repeat(900)}`;
  const { search } = await searching({ 'a.txt': `\uFEFF${line}\r\n`, 'b.txt': Buffer.from(line, 'latin1') });
  const shown = (letter) => `…${letter.repeat(52)} needle ${'z'.repeat(100)}…`;
  expect((await search('needle')).split('\n').slice(1)).toEqual([
    `a.txt:1: ${shown('é')}`,
    `b.txt:1: ${shown('\uFFFD')}`,
  ]);
});

test('a query with an accent names the files that are not UTF-8', async () => {
  const { search } = await searching({
    'new/a.txt': 'thé 中 😀',
    'new/b.png': Buffer.from([0x89, 0x50, 0x0a, 0, 0xe9]),
    'old.txt': Buffer.from('un café', 'latin1'),
  });
  const note = 'not read: accented letters in old.txt (not UTF-8; search for a part with no accents)';
  expect(await search('café')).toBe(`No hits.\n${note}`);
  expect(await search('é')).toContain(note);
  expect(await search('café', { path: 'new' })).toBe('No hits in new.');
  expect(await search('tea')).toBe('No hits.');
});

test('a file over 20 MB is passed over and counted', async () => {
  const { search } = await searching({ 'a.txt': 'word', 'dump/big.sql': 'word\n'.repeat(4_300_000) });
  expect(await search('word')).toBe(
    '1 hit in 1 file. read opens one.\na.txt:1: word\nPassed over 1 file over 20 MB: dump/big.sql',
  );
});

const numbered = (files, lines) =>
  Object.fromEntries(
    Array.from({ length: files }, (_, file) => [
      `${file % 3 ? 'app' : 'lib'}/f${file}.js`,
      Array.from({ length: lines }, (_, line) => `use('hit-${file}-${line}');`).join('\n'),
    ]),
  );

test.each([5000, 300])('pages show every hit once within a limit of %i tokens', async (token_limit) => {
  const { search } = await searching({ ...numbered(30, 5), 'webscope.json': { token_limit } });
  const first = await search('hit-');
  expect(first).toMatch(/^150 hits in 30 files\. Page 1 of \d+; page:2 has more\..*\nBy folder: app\/ 100, lib\/ 50\n/);
  const seen = [];
  for (let page = 1; page <= Number(/of (\d+)/.exec(first)[1]); page++) {
    seen.push(...(await search('hit-', { page })).match(/hit-\d+-\d+/g));
  }
  expect([seen.length, new Set(seen).size]).toEqual([150, 150]);
});

test('the declaration leads among many files', async () => {
  const { search } = await searching({ ...numbered(120, 1), 'z/last.js': 'export function use() {}' });
  expect((await search('use')).split('\n')[2]).toBe('z/last.js:1: export function use() {}');
});

test('a flood of hits is counted exactly and still paged', async () => {
  const { search } = await searching(numbered(3, 5000));
  const first = await search('hit-');
  expect(first).toMatch(/^15000 hits in 3 files\..*paging ends early\.\nBy folder: app\/ 10000, lib\/ 5000\n/);
  expect(first.match(/hit-\d/g)).toHaveLength(18);
  expect((await search('hit-', { page: 2 })).split('\n').slice(1, 3)).toEqual(['app/f1.js', "7: use('hit-1-6');"]);
});

test('a long list of files is paged', async () => {
  const { search } = await searching(numbered(150, 1));
  const pages = await Promise.all([1, 2].map((page) => search('', { mode: 'files', page })));
  expect(pages[1]).toMatch(/^150 files\. .* Page 2 of 2\.\n/);
  expect(pages.join('\n').match(/^\w+\/f\d+\.js$/gm)).toEqual(Object.keys(numbered(150, 1)).sort());
});
