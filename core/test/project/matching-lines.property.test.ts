import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linePattern } from '../../src/project/line-pattern.ts';
import { matchingAmong } from '../../src/project/matching-lines.ts';
import { walk } from '../../src/project/walk.ts';
import { tempProject } from '../support/index.ts';

const words = (text) => text.split(' ');
const COMMON = words(
  String.raw`a k S 1 - _ & . \w \s \d \W \S \D \b \b ^ $ | \. \\ \( \' \x60 \p{L} * + ? *? {2} {1,} (a|k) (?:\w|-) ` +
    String.raw`[a-z] [^a-z] [\w.-] [^@\w] [\d\s] [^\s] [\p{L}$] [^\p{L}] ['"] [^(] [0-9A-Z] [\\\]]`,
);
const ODD = words(
  String.raw`( ) [ ] { } [^] []a] [a&&k] [a~~k] [[:alpha:]] [\w-a] \< \> \B \1 \n (?=a) (?s) (?i) {,2} é`,
);
const piece = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(...COMMON, ' ') },
  { weight: 1, arbitrary: fc.constantFrom(...ODD) },
);
const search = fc.record({
  query: fc
    .tuple(fc.constantFrom('', '', '(?i)'), fc.array(piece, { minLength: 1, maxLength: 4 }))
    .map(([flags, pieces]) => flags + pieces.join('')),
  options: fc.constantFrom(
    ...Array(4).fill({ regex: true }),
    { regex: true, word: true },
    { regex: true, ignoreCase: true },
    { word: true, ignoreCase: true },
    {},
  ),
});
const ASCII = [..."aakKsS1 \t-_&.\\('`$@]"];
// The Kelvin sign and the long s are k and s in another case; JavaScript alone takes a BOM for a space.
const BEYOND = [...'é\u212aſ٣\u00a0\u0085\u2028\ufeff\u0301😀\v'];
const texts = [ASCII, [...ASCII, ...BEYOND]].map((characters) =>
  fc.sample(fc.string({ unit: fc.constantFrom(...characters), maxLength: 5 }), { seed: 3, numRuns: 400 }),
);

test('lines are picked as ripgrep finds them in a file, whatever the pattern', { timeout: 120_000 }, async () => {
  const all = ['first', ...texts.flat()];
  const root = tempProject({ 'a.txt': `${all.join('\n')}\n` });
  const lines = all.map((text, index) => ({ file: 'a.txt', line: index + 1, text }));
  const searches = fc.sample(search, { seed: 1, numRuns: 250 });
  for (const { query, options } of searches) {
    const found = await walk(root, query, options, new Set()).catch(({ message }) => message);
    const picked = await matchingAmong(lines, query, options, root).catch(({ message }) => message);
    expect(picked, query).toEqual(found);
    const exact = linePattern(query, options)?.exact;
    const isPlain = ({ line }) => line <= texts[0].length;
    if (exact)
      expect(
        lines.filter((hit) => isPlain(hit) && exact.test(hit.text)),
        query,
      ).toEqual(found.filter(isPlain));
  }
  expect(searches.filter(({ query, options }) => linePattern(query, options)).length).toBeGreaterThan(150);
});

test('a pattern on which JavaScript would never end is left to ripgrep', async () => {
  const lines = ['a'.repeat(60), 'aab'].map((text, index) => ({ file: 'a.txt', line: index + 1, text }));
  expect(await matchingAmong(lines, '(a+)+b', { regex: true }, tempProject({}))).toEqual([lines[1]]);
});
