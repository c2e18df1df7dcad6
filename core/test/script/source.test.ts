import { expect, test } from 'vitest';
import { Source } from '../../src/script/syntax/source.ts';

test('a file is compiled once, when more than its text is needed', () => {
  let compiled = 0;
  const source = new Source('a.kite', 'export const a = 1', ({ text }) => {
    compiled++;
    return { scripts: [{ text, line: 1, language: 'js', isSetup: false }] };
  });

  expect([source.isComponent, source.isGenerated, compiled]).toEqual([true, false, 0]);
  expect([[...source.script.exports.keys()], source.problems, compiled]).toEqual([['a'], [], 1]);
});

test('a compiler that throws costs only its file', () => {
  const source = new Source('a.kite', '', () => {
    throw new Error('no wind');
  });
  expect(source.problems).toEqual([{ file: 'a.kite', line: 1, reason: 'could not be read: no wind' }]);
});
