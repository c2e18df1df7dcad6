import { expect, test } from 'vitest';
import { importedFoldersIn, specifiersIn } from '../../src/script/loading/specifiers.ts';

test('the specifiers of a text, however its imports are written', () => {
  const text = `<script src="./a.js"></script>
    import b from './b'; import"./c"; export * from "./d"; const e = require('./e');
    import(/* webpackChunkName: "f" */ './f'); import( // late
      \`./g\`);`;
  expect(specifiersIn(text)).toEqual(['./a.js', './b', './c', './d', './e', './f', './g']);
  expect(importedFoldersIn(text)).toEqual([]);
});

test.each([
  [`import(\`./pages/\${name}.vue\`)`, ['./pages/']],
  ["require('@/views/The' + name)", ['@/views/']],
  ['import(path)', ['']],
  ["import.meta.glob<Page>('../pages/**/*.vue', { import: 'default' })", ['../pages/']],
  ["import.meta.glob([\n'./a/[id]/*.vue', '!./a/old/*', '/b/{c,d}/*'\n])", ['./a/', '/b/']],
])('the folders that %s may import from', (text, folders) => {
  expect(importedFoldersIn(text)).toEqual(folders);
});

test('a comment ends at its first close, so it hides no import and many of them are read at once', () => {
  const text = "import(/* a */ name); import('./kept'); import(/* b */ './b');";
  expect(specifiersIn(text)).toEqual(['./kept', './b']);
  expect(specifiersIn(`// where these come from\n${'/* colour */\n'.repeat(200)}let a;`)).toEqual([]);
});
