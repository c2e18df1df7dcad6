import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { globMatcher } from '../../src/project/globs.ts';
import { Project } from '../../src/project/project.ts';
import { Searches } from '../../src/project/searches.ts';
import { tempProject } from '../support/index.ts';

const FILES = ['a.php', '-b.php', 'sub dir/c.php', 'sub dir/d.js', 'secrets.yml'];
const TEXTS = [
  'kite',
  'none',
  'one\r\nkite\r\nkites\r\n',
  '\ufeffkite',
  'kite\0',
  Buffer.from('\ufeffkite', 'utf16le'),
  null,
];
const QUERIES = [
  ['kite', {}],
  ['^kite$', { regex: true, glob: '**/*.php' }],
  ['kite', { firstOnly: true, glob: ['**', '!sub dir/**'] }],
];

const edit = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(fc.constantFrom(...FILES), fc.constantFrom(...TEXTS)) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('.ignore'), fc.constantFrom('sub dir', 'a.php', null)) },
);

test('after any edits, a repeated search finds what a new one does', { timeout: 120_000 }, async () => {
  const root = tempProject(Object.fromEntries(FILES.map((file) => [file, 'kite'])));
  const project = new Project(root);
  const searches = new Searches(project);
  const step = fc.tuple(fc.array(edit, { maxLength: 2 }), fc.subarray(QUERIES));
  const distinct = new Set();
  for (const [edits, queries] of fc.sample(step, { seed: 18, numRuns: 40, unbiased: true })) {
    for (const [file, text] of edits) {
      if (text === null) rmSync(join(root, file), { force: true });
      else writeFileSync(join(root, file), text);
    }
    await project.refresh();
    for (const [query, options] of queries) {
      const hits = await searches.hits(query, options);
      expect(hits).toEqual(await project.search(query, options));
      distinct.add(JSON.stringify(hits));
    }
  }
  expect(distinct.size).toBeGreaterThan(10);
});

const AT_ONCE = [
  ['^kite$', {}],
  ['^kite', { firstOnly: true }],
  ['(?i)KITES', {}],
  ['KITE', {}],
  [String.raw`^\w+ boat`, {}],
  ['caf.$', {}],
  [String.raw`\bkite\b|\Bor\b|\\b`, {}],
  ['^$', {}],
];

const FILLER = { 'filler.php': 'filler\n'.repeat(80_000) };

test.each([
  ['as people save them', {}],
  ['that are text, and few', { '4.php': 'kite' }],
  ['that are too large to read one by one', FILLER],
  ['with a lone carriage return', { '4.php': 'one\rkite\r\r\nkite\r' }],
  ['with a line that is cut', { '4.php': `kite ${'x'.repeat(3000)} kites` }],
  ['with a line that is no UTF-8', { '4.php': Buffer.from('kite caf\xe9', 'latin1') }],
])('searches that are asked at once find what each does alone, in files %s', async (_, more) => {
  const root = tempProject({ 'other.js': 'kite', 'words.php': 'señor boat\n\nkite café\nkite' });
  const files = Object.fromEntries(TEXTS.flatMap((text, index) => (text ? [[`${index}.php`, text]] : [])));
  for (const [file, text] of Object.entries({ ...files, ...more })) writeFileSync(join(root, file), text);
  const project = new Project(root);
  await project.refresh();
  const outcomes = (search, queries) =>
    Promise.all(
      queries.map(([query, options]) =>
        search(query, { regex: true, glob: '*.php', ...options }).catch(({ message }) => message),
      ),
    );
  for (const queries of [AT_ONCE, [...AT_ONCE, ['(kite', {}]]]) {
    const searches = new Searches(project);
    const alone = await outcomes((query, options) => project.search(query, options), queries);
    expect(await outcomes((query, options) => searches.hits(query, options), queries)).toEqual(alone);
    expect(alone.filter(({ length }) => length === 0)).toHaveLength(1);
  }
});

test('searches that are repeated at once show each edit, as a walk for each does', async () => {
  const root = tempProject({ 'a.php': 'kite', 'b.php': 'plain', 'c.js': 'kite' });
  const project = new Project(root);
  const searches = new Searches(project);
  const outcomes = (search) =>
    Promise.all(AT_ONCE.map(([query, options]) => search(query, { regex: true, glob: '*.php', ...options })));
  for (const text of ['plain', 'still plain', 'señor boat\n\nkite café\nkite', 'KITE', 'plain']) {
    writeFileSync(join(root, 'b.php'), text);
    await project.refresh();
    const alone = await outcomes((query, options) => project.search(query, options));
    expect(await outcomes((query, options) => searches.hits(query, options))).toEqual(alone);
  }
});

test('a glob matches what picomatch says it does', async () => {
  const segment = fc.constantFrom('a', 'a.php', '.env', 'b.blade.php', 'x-y', 'a,b', '1');
  const piece = fc.constantFrom('**', '*', '*.php', '*.{php,js}', '{a,b}.php', 'a.ph?', '{1..3}', '{a,b', 'a|1', '.');
  const path = (part) => fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
  await fc.assert(
    fc.asyncProperty(path(fc.oneof(segment, piece)), path(segment), async (glob, file) => {
      expect((await globMatcher(glob))(file)).toBe(picomatch.isMatch(file, glob, { dot: true }));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
