import { resolve } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDotenv } from '../src/project/dotenv.ts';

const PHP = `require 'fixtures/laravel-vue/vendor/autoload.php';
echo json_encode(array_map(function ($text) {
  try { return (object) array_filter(Dotenv\\Dotenv::parse($text), 'is_string'); } catch (Dotenv\\Exception\\InvalidFileException $error) { return 'rejected'; }
}, json_decode(stream_get_contents(STDIN))));`;
const PYTHON = `import dotenv, io, json, sys
read = lambda text: dotenv.dotenv_values(stream=io.StringIO(text, newline=None))
print(json.dumps([{k: v for k, v in read(text).items() if v is not None} for text in json.load(sys.stdin)]))`;
const ENVIRON = `import environ, io, json, sys
def read(text):
  environ.Env.ENVIRON = {}
  environ.Env.read_env(io.StringIO(text))
  return environ.Env.ENVIRON
print(json.dumps([read(text) for text in json.load(sys.stdin)]))`;
const DECOUPLE = `import decouple, io, json, sys
decouple.open = lambda text, encoding: io.StringIO(text)
print(json.dumps([decouple.RepositoryEnv(text).data for text in json.load(sys.stdin)]))`;
const python = (code) => [resolve('.cache/python-dotenv/bin/python'), '-c', code];
const LIBRARIES = {
  php: ['php', '-r', PHP],
  python: python(PYTHON),
  'django-environ': python(ENVIRON),
  'python-decouple': python(DECOUPLE),
};

const reference = (inside) => `$\{${inside}}`;
const PIECES = [
  ...'ab1é:/=#$\'" \t\n\\{}',
  '\\\\',
  '\\n',
  '\\"',
  "\\'",
  '\\$',
  ' #',
  ...['A', 'B', 'NO', 'NO:-x'].map(reference),
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(''));
const line = fc
  .tuple(
    fc.constantFrom('', '', '', '', 'export ', ' ', '# '),
    fc.constantFrom('A', 'B', 'c.d'),
    fc.constantFrom('=', '=', '=', ' = '),
    fc.constantFrom('', '"', "'"),
    text,
    fc.constantFrom('', '', '', ' ', ' # "note"'),
  )
  .map(([start, name, equals, quote, value, end]) => start + name + equals + quote + value + quote + end);
const FILES = fc.sample(
  fc.array(line, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n')),
  { seed: 13, numRuns: 3000 },
);

test.for(Object.keys(LIBRARIES))('the %s dialect reads each file as the library itself does', async (dialect) => {
  const [program, ...args] = LIBRARIES[dialect];
  const theirs = JSON.parse((await execa(program, args, { input: JSON.stringify(FILES) })).stdout);
  const ours = await Promise.all(FILES.map((file) => parseDotenv('.env', file, dialect).catch(() => 'rejected')));
  const disagreements = FILES.map((file, index) => ({ file, ours: ours[index], theirs: theirs[index] })).filter(
    (both) => JSON.stringify(both.ours) !== JSON.stringify(both.theirs),
  );
  expect(disagreements.slice(0, 5)).toEqual([]);
  expect(theirs.filter((variables) => variables.A).length).toBeGreaterThan(300);
});
