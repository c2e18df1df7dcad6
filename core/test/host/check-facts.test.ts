import { expect, onTestFinished, test } from 'vitest';
import { openProject } from 'webscope/testing';
import { cli, tempProject } from '../support/index.ts';
import { packSource } from '../support/packs.ts';

const at = { file: 'schema.rb', line: 3 };
const route = { ...at, method: 'GET', path: '/', handler: 'home' };
const column = { ...at, name: 'title', type: 'string', declaredType: 'text', nullable: true };
const table = (more) => ({ ...at, name: 'posts', indexes: [], columns: [column, { ...column, ...more }] });

async function stating(kind, stated) {
  const app = await openProject({
    root: tempProject(),
    plugins: [{ name: 'mine', apiVersion: 1, facts: { [kind]: () => stated } }],
  });
  onTestFinished(() => app.close());
  return app.facts(kind);
}

test.each([
  [
    'route',
    [route, { ...route, handler: undefined }],
    /its route at schema\.rb:3 .*handler: expected string, received undefined/,
  ],
  ['route', [{ ...route, line: '3' }], /line: expected number, received string/],
  ['route', [{ ...route, line: -1 }], /line: .*expected number to be >=0/],
  ['route', [{ ...route, line: 1.5 }], /line: expected int/],
  ['route', [{ ...route, file: '/srv/app/routes.rb' }], /file: expected a path relative to the project's root/],
  ['table', [table({ file: 'C:\\app\\schema.rb' })], /columns\[1\]\.file: expected a path relative/],
  ['route', [route, undefined], /its route number 2 .*expected object/],
  ['route', [{ ...route, constraints: { id: /\d/ } }], /constraints\.id: expected string/],
  ['route', { facts: [], gaps: [at] }, /its gap at schema\.rb:3 .*reason: expected string/],
  ['route', undefined, /neither a list nor/],
  [
    'table',
    [table({ type: 'varchar' })],
    /columns\[1\]\.type: expected one of "string"\|"integer".*, received "varchar"/,
  ],
  [
    'model',
    [{ ...at, name: 'Post', table: 'posts', relations: [{ name: 'user' }] }],
    /relations\[0\]\.kind: expected string/,
  ],
])('a wrong %s is refused by pack, field and expectation: %#', async (kind, stated, message) => {
  const { message: said } = await stating(kind, stated).catch((error) => error);
  expect(said).toContain(`plugin mine failed to state ${kind} facts`);
  expect(said).toMatch(message);
});

test.each([
  ['table', table({ length: undefined, ofMyOwn: 1 })],
  [
    'connection',
    {
      name: 'a',
      isDefault: true,
      engine: 'sqlite',
      database: 'a',
      parameters: { a: null },
      variables: { A: undefined },
    },
  ],
  ['probe', { stack: 'a', dir: '.', files: {}, loader: { file: 'a', text: '', before: /a/ }, ifSilent: '' }],
])('whatever the type of a %s admits is passed on unchanged', async (kind, fact) => {
  expect([...(await stating(kind, [fact]))]).toEqual([fact]);
});

test('a misspelt optional field is named as not read', async () => {
  const { gaps } = await stating('table', [table({ lenght: 20 }), table({ lenght: 30 })]);
  expect(gaps.map(({ reason }) => reason)).toEqual([
    '"lenght" in the table facts of plugin mine (did you mean "length"?)',
  ]);
});

test('a provider that would wait for itself fails, and says why', async () => {
  const readApp = ({ facts }) => facts('route');
  const provider = async ({ cached }) => [...(await cached(readApp))];
  const plugin = { name: 'mine', apiVersion: 1, facts: { screen: provider, route: provider } };
  const app = await openProject({ root: tempProject(), plugins: [plugin] });
  onTestFinished(() => app.close());
  await expect(app.facts('screen')).rejects.toThrow(
    'failed to state route facts: cached(readApp) would wait for itself',
  );
});

test('two providers that ask for each other both answer, also in two calls at once', async () => {
  const screen = { ...at, path: '/' };
  const arrived = [];
  // Neither asks before both have started.
  const after =
    (other, fact) =>
    async ({ facts }) => {
      await new Promise((resolve) => arrived.push(resolve) === 2 && arrived.map((release) => release()));
      await facts(other);
      return [fact];
    };
  const facts = { route: after('screen', route), screen: after('route', screen) };
  const app = await openProject({ root: tempProject(), plugins: [{ name: 'mine', apiVersion: 1, facts }] });
  onTestFinished(() => app.close());
  const stated = await Promise.all([app.facts('route'), app.facts('screen')]);
  expect(stated.flat()).toEqual([route, screen]);
});

test('two results of cached that wait for each other fail, also in two calls at once', async () => {
  const first = async ({ cached }) => cached(second);
  const second = async ({ cached }) => cached(first);
  const facts = { route: ({ cached }) => cached(first), screen: ({ cached }) => cached(second) };
  const app = await openProject({ root: tempProject(), plugins: [{ name: 'mine', apiVersion: 1, facts }] });
  onTestFinished(() => app.close());
  for (const { reason } of await Promise.allSettled([app.facts('route'), app.facts('screen')]))
    expect(reason.message).toContain('would wait for itself');
});

test('--doctor counts a misspelt kind and a wrong fact of any kind as problems, and an app that does not boot as a warning', async () => {
  const cwd = tempProject({
    'webscope.json': { plugins: ['./mine.js'], project: { live: true } },
    'mine.js': packSource(
      'mine',
      `facts: { routes: () => [], rule: () => [{ file: 'a', line: 1 }] }, boot: async () => ({ routes: [{}] })`,
    ),
  });
  const { stdout, exitCode } = await cli(['--doctor'], { cwd });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^problem Plugin mine .*Unknown kind "routes"\. Nearest: route/m);
  expect(stdout).toMatch(/^problem .*plugin mine failed to state rule facts: .*field: expected string/m);
  expect(stdout).toMatch(/^warning live mine: .*was not booted: its route number 1/m);
  expect(stdout).toMatch(/\n2 problems, \d warnings?\.$/);
});
