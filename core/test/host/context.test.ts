import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from 'webscope/testing';
import { tempProject, writeFiles } from '../support/index.ts';

const plugin = (name, fields) => ({ name, apiVersion: 1, ...fields });
const asking = (run) => plugin('asking', { adapters: { ask: { description: 'Asks', run } } });
const route = (path) => ({ method: 'GET', path, handler: 'handler', file: 'routes.txt', line: 1 });
const paths = asking(async ({ facts }) => (await facts('route')).map(({ path }) => path).join());

test('facts are kept until a file is edited, added or removed, an ignored one that was read included', async () => {
  const root = tempProject({ '.gitignore': 'ignored.txt', 'a.route': '/a', 'ignored.txt': '' });
  let runs = 0;
  async function provide({ files }) {
    runs++;
    const prefix = await files.read('ignored.txt');
    return Promise.all((await files.glob('*.route')).map(async (file) => route(prefix + (await files.read(file)))));
  }
  const app = await openProject({ root, plugins: [paths, plugin('stating', { facts: { route: provide } })] });
  const ask = async () => (await app.run('ask')).text;

  expect([await ask(), await ask(), runs]).toEqual(['/a', '/a', 1]);
  writeFiles(root, { 'a.route': '/b' });
  expect(await ask()).toBe('/b');
  writeFiles(root, { 'c.route': '/c' });
  expect(await ask()).toBe('/b,/c');
  rmSync(join(root, 'a.route'));
  expect(await ask()).toBe('/c');
  writeFiles(root, { 'ignored.txt': '/v1' });
  expect([await ask(), await ask(), runs]).toEqual(['/v1/c', '/v1/c', 5]);
});

test('a file is parsed again only when it has changed', async () => {
  const root = tempProject({ 'a.py': 'def one(): pass', 'b.py': 'def two(): pass' });
  const parsed = [];
  function nameIn({ file, root: tree }) {
    parsed.push(file);
    return tree.firstChild.childForFieldName('name').text;
  }
  const names = asking(async ({ parse }) => [await parse('a.py', nameIn), await parse('b.py', nameIn)].join());
  const app = await openProject({ root, plugins: [names] });
  expect((await app.run('ask')).text).toBe('one,two');
  writeFiles(root, { 'b.py': '\uFEFFdef three(): pass\r\n' });
  expect((await app.run('ask')).text).toBe('one,three');
  expect(parsed).toEqual(['a.py', 'b.py', 'b.py']);
});

test('a provider that fails makes every answer built on it incomplete, not empty', async () => {
  const screens = async ({ facts }) => (await facts('route')).map(({ path, file, line }) => ({ path, file, line }));
  const app = await openProject({
    root: tempProject(),
    plugins: [
      asking(async ({ facts }) => (await facts('screen')).map(({ path }) => path).join()),
      plugin('sound', { facts: { route: () => [route('/a')], screen: screens } }),
      plugin('unsound', { facts: { route: () => Promise.reject(new Error('bad day')) } }),
    ],
  });
  const expected = { text: '/a\nIncomplete: plugin unsound failed to state route facts: bad day', isError: false };
  expect([await app.run('ask'), await app.run('ask')]).toEqual([expected, expected]);
});

test('a provider may ask for its own kind, and gets the other plugins', async () => {
  const mirror = async ({ facts }) => (await facts('route')).map(({ path }) => route(`/es${path}`));
  const plugins = [
    plugin('one', { facts: { route: () => [route('/a')] } }),
    plugin('two', { facts: { route: mirror } }),
  ];
  const app = await openProject({ root: tempProject(), plugins: [paths, ...plugins] });
  expect((await app.run('ask')).text).toBe('/a,/es/a');
});

test('files keeps a plugin inside the root and away from secrets, and dotenv alone opens .env', async () => {
  const outside = tempProject({ 'private.txt': 'needle' });
  const root = tempProject({ '.ENV': 'A=needle', '.env': '\uFEFFA="x y"\r\nB=needle\r\n', 'open.txt': 'a needle\r\n' });
  symlinkSync(join(outside, 'private.txt'), join(root, 'out.txt'));
  symlinkSync('.env', join(root, 'alias.txt'));
  const app = await openProject({ root, plugins: [asking(({ files }, [method, path]) => files[method](path))] });

  expect((await app.run('ask', 'search', 'needle')).text).toBe('[{"file":"open.txt","line":1,"text":"a needle"}]');
  expect((await app.run('ask', 'glob', '**')).text).toBe('["open.txt"]');
  expect((await app.run('ask', 'dotenv', '.env')).text).toBe('{"A":"x y","B":"needle"}');
  for (const [method, path, cause] of [
    ['read', '../x', 'outside'],
    ['read', 'out.txt', 'outside'],
    ['read', '.ENV', 'secrets'],
    ['read', 'alias.txt', 'secrets'],
    ['dotenv', 'open.txt', 'not a .env file'],
  ]) {
    expect(await app.run('ask', method, path)).toEqual({ text: expect.stringContaining(cause), isError: true });
  }
});

test('a masked value never shows again', async () => {
  const leaky = asking(({ mask }) => {
    mask('open sesame');
    throw new Error('refused: open sesame');
  });
  const app = await openProject({ root: tempProject(), plugins: [leaky] });
  expect(await app.run('ask')).toEqual({ text: 'refused: ••••', isError: true });
});
