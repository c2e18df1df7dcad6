import { readdirSync, readFileSync } from 'node:fs';
import { parse } from '@babel/parser';
import { traverseFast } from '@babel/types';
import { expect, test } from 'vitest';
import { BEFORE_LEADING_SPREAD } from '../build/shared-shapes.ts';

const packs = readdirSync('.').filter((name) => name.startsWith('plugin-'));
const sources = ['core', ...packs, ...readdirSync('plugins').map((name) => `plugins/${name}`)].flatMap((folder) =>
  readdirSync(`${folder}/src`, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `${folder}/src/${file}`),
);

test('the build rewrites object literals, and no string or pattern', () => {
  let literals = 0;
  const others = sources.flatMap((file) => {
    const code = readFileSync(file, 'utf8');
    const places = new Set([...code.matchAll(BEFORE_LEADING_SPREAD)].map(({ index }) => index));
    if (places.size === 0) return [];
    const tree = parse(code, { sourceType: 'module', plugins: ['typescript'] });
    traverseFast(tree, ({ type, start }) => {
      if (type === 'ObjectExpression' && places.delete(start)) literals++;
    });
    const inCode = [...places].filter((place) => !tree.comments.some(({ start, end }) => start < place && place < end));
    return inCode.map((place) => `${file}: ${code.slice(place, place + 40)}`);
  });
  expect(others).toEqual([]);
  expect(literals).toBeGreaterThan(100);
});
