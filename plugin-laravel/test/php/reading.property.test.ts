import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPhp } from '../../src/php/read-file.ts';

const FRAMEWORK = 'fixtures/laravel-vue/vendor/laravel/framework/src/Illuminate';
const JUDGE = `foreach (json_decode(stream_get_contents(STDIN)) as $code)
  try { @token_get_all($code, TOKEN_PARSE); echo 'y'; } catch (CompileError) { echo 'n'; }`;
const INSERTED = `( ) [ ] { } ' " ; , . ? : :: -> => = & $ \\ /* // # ?> <<<A $a 1 a fn new static else {$`.split(' ');

const texts = readdirSync(FRAMEWORK, { recursive: true })
  .filter((file) => /(?<!\.blade)\.php$/.test(file))
  .sort()
  .map((file) => readFileSync(`${FRAMEWORK}/${file}`, 'utf8'));
const isSound = (text) => readPhp({ file: 'a.php', text }).errorLine === undefined;
const phpAccepts = (all) =>
  [...execFileSync('php', ['-r', JUDGE], { input: JSON.stringify(all), encoding: 'utf8' })].map((mark) => mark === 'y');

/** Short files of the framework, each with one token taken out or put in. */
function mutants(seed, numRuns) {
  const short = texts.map((text) => text.replaceAll(/\/\*\*.*?\*\//gs, '')).filter(({ length }) => length < 4000);
  const edits = fc.tuple(
    fc.constantFrom(...short),
    fc.noBias(fc.nat()),
    fc.option(fc.constantFrom(...INSERTED), { freq: 2 }),
  );
  return fc.sample(edits, { seed, numRuns }).map(([text, place, inserted]) => {
    const tokens = [...text.matchAll(/\w+|\S/g)].slice(3);
    const { index, 0: token } = tokens[place % tokens.length];
    const mutant = text.slice(0, index) + (inserted ?? '') + text.slice(inserted ? index : index + token.length);
    return { text: mutant, change: inserted ?? token, near: mutant.slice(Math.max(0, index - 30), index + 30) };
  });
}

test('no file of the framework has a syntax error', () => {
  expect(texts.length).toBeGreaterThan(1000);
  expect(texts.filter((text) => !isSound(text))).toEqual([]);
});

test('what PHP accepts is sound, and a bracket or a quote too few or too many is a syntax error', () => {
  const all = mutants(1, 4000);
  const accepted = phpAccepts(all.map(({ text }) => text));
  const disputed = (byPhp) => all.filter(({ text }, index) => accepted[index] === byPhp && isSound(text) !== byPhp);
  expect(accepted.filter(Boolean).length).toBeGreaterThan(all.length / 10);
  expect(disputed(true).map(({ near }) => near)).toEqual([]);
  expect(disputed(false).flatMap(({ change, near }) => (/^[()[\]{}'"]$/.test(change) ? near : []))).toEqual([]);
  // Such as a keyword where a type belongs, which hides no code.
  expect(disputed(false).length).toBeLessThan(all.length / 50);
});
