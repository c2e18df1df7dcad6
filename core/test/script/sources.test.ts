import { expect, test } from 'vitest';
import { Sources } from '../../src/script/loading/sources.ts';
import { readSource } from '../../src/script/syntax/source.ts';

const source = (file, text = '') => readSource({ file, text });
const sourcesOf = (...all) => new Sources(all.map((one) => [one.file, one]));

test('a result lasts until its setting changes, or a file that it looked up does, also one that was missing', () => {
  const [page, used] = [source('page.js'), source('used.js')];
  let runs = 0;
  const ask = (sources, setting = '') =>
    sources.keep('page.js', setting, () => {
      sources.get('used.js');
      sources.has('missing.js');
      return ++runs;
    });
  expect(ask(sourcesOf(page, used))).toBe(1);
  expect(ask(sourcesOf(page, used, source('other.js')))).toBe(1);
  expect(ask(sourcesOf(page, used), 'new')).toBe(2);
  expect(ask(sourcesOf(page, used, source('missing.js')), 'new')).toBe(3);
  expect(ask(sourcesOf(page, source('used.js', 'edited')), 'new')).toBe(4);
});

test('a run that goes through all files is not kept', () => {
  const page = source('page.js');
  const count = (sources) => sources.keep('page.js', '', () => [...sources.values()].length);
  expect([count(sourcesOf(page)), count(sourcesOf(page, source('other.js')))]).toEqual([1, 2]);
});
