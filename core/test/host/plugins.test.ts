import { expect, test } from 'vitest';
import { cli, tempProject } from '../support/index.ts';
import { installedPack, laravelApp, packSource } from '../support/packs.ts';
import { serveProject } from '../support/serve.ts';

const saying = (adapter, expression) => `adapters: { ${adapter}: { description: 'Says', run: (c) => ${expression} } }`;

test('a local TypeScript pack works with no node_modules, and gets its options with their defaults', async () => {
  const options = 'options: z.object({ word: z.string(), times: z.number().default(2 as number) })';
  const app = await serveProject({
    'webscope.json': { plugins: [['./tools/pack.ts', { word: 'hi' }]] },
    'tools/pack.ts': packSource('local', `${options}, ${saying('say', 'c.options.word.repeat(c.options.times)')}`),
  });
  expect(await app.run('say')).toEqual({ text: 'hihi', isError: false });
});

test('a pack that the project installed wins over the carried copy', async () => {
  const manifest = { 'webscope.json': { plugins: ['webscope-plugin-laravel'] } };
  const carried = await serveProject({ ...manifest, ...laravelApp() });
  expect((await carried.run('routes')).text).toContain('GET /notes NoteController@index');

  const route = "{ method: 'GET', path: '/mine', handler: 'Mine', file: 'artisan', line: 1 }";
  const installed = await serveProject({
    ...manifest,
    ...laravelApp(),
    ...installedPack('webscope-plugin-laravel', packSource('laravel', `facts: { route: () => [${route}] }`)),
  });
  const { text } = await installed.run('routes');
  expect(text).toContain('GET /mine Mine');
  expect(text).not.toContain('/notes');
});

test('with no manifest the carried packs are detected and no project code runs', async () => {
  const app = await serveProject({
    ...laravelApp('backend'),
    ...installedPack('webscope-plugin-laravel', 'console.error("project code ran")'),
  });
  expect((await app.run('routes')).text).toContain('backend/app/Http/Controllers/NoteController.php');
  expect(app.stderr()).toBe('');
});

test('a pack listed twice answers for each folder', async () => {
  const app = await serveProject({
    'webscope.json': { plugins: ['a', 'b'].map((dir) => ['./pack.ts', { dir }]) },
    'pack.ts': packSource('twice', saying('note', 'c.files.read(`${c.dir}/note.txt`)')),
    'a/note.txt': 'first',
    'b/note.txt': 'second',
  });
  expect((await app.run('note')).text).toBe('[a] first\n[b] second');
});

test('each broken plugin is reported by name, and the rest keeps working', async () => {
  const files = {
    'good.ts': packSource('good', saying('say', '"fine"')),
    'syntax.ts': 'export default {{',
    'throws.ts': 'throw new Error("no licence");',
    'empty.ts': 'export const other = 1;',
    'future.ts': 'export default { name: "future", apiVersion: 2 };',
    'shape.ts': packSource('shape', 'adapters: { x: { description: "No run" } }'),
    'same-name.ts': packSource('good'),
    'same-adapter.ts': packSource('rival', saying('say', '"rival"')),
    'strict.ts': packSource('strict', 'options: z.object({ port: z.number() })'),
  };
  const plugins = [...Object.keys(files).map((file) => `./${file}`), './gone.ts', 'webscope-plugin-larvel'];
  const app = await serveProject({ ...files, 'webscope.json': { plugins } });
  expect(await app.run('say')).toEqual({ text: 'fine', isError: false });
  expect(app.client.getInstructions()).toContain('Some plugins failed to load');

  const { stdout, exitCode } = await cli(['--doctor'], { cwd: app.root });
  expect(exitCode).toBe(1);
  expect(stdout.split('\n').filter((line) => line.startsWith('problem'))).toEqual(
    [
      /\.\/syntax\.ts is left out: .*Unexpected token/,
      /\.\/throws\.ts is left out: no licence/,
      /\.\/empty\.ts is left out: it needs "export default definePlugin/,
      /\.\/future\.ts is left out: its apiVersion is 2/,
      /\.\/shape\.ts is left out: .*adapters\.x\.run: expected a function/,
      /\.\/same-name\.ts is left out: the name "good" is taken by .*good\.ts/,
      /\.\/strict\.ts is left out: its options: port: expected number/,
      /\.\/gone\.ts is left out: .*does not exist/,
      /webscope-plugin-larvel is left out: .*Did you mean webscope-plugin-laravel/,
      /adapter "say" of plugin rival is left out: the name is taken by plugin good/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a plugin's tools are listed by set, and its commands run from the shell", async () => {
  const input = 'input: z.object({ n: z.number() })';
  const files = {
    'webscope.json': { plugins: ['./pack.ts'] },
    'pack.ts': packSource(
      'extras',
      `tools: { double: { description: 'Doubles', set: 'maths', readOnly: true, ${input}, run: (_, { n }) => n * 2 } },
      commands: { shout: { description: 'Shouts', run: (_, args) => args.join(' ').toUpperCase() } }`,
    ),
  };
  const app = await serveProject(files, { args: ['--tools', 'maths'] });
  expect((await app.client.listTools()).tools.map(({ name }) => name)).toEqual(['double']);
  expect((await app.call('double', { n: '21' })).text).toBe('42');
  expect(await cli(['shout', 'a', '--b'], { cwd: tempProject(files) })).toEqual({
    stdout: 'A --B',
    stderr: '',
    exitCode: 0,
  });
});

test('an answer from the cache still says that a plugin failed to load', async () => {
  const counting = `const countRoutes = async ({ facts }) => (await facts('route')).length;
    export default { name: 'counting', apiVersion: 1, adapters: { count: { description: 'Counts', run: ({ cached }) => cached(countRoutes) } } };`;
  const app = await serveProject({
    'counting.ts': counting,
    'webscope.json': { plugins: ['./counting.ts', './gone.ts'] },
  });
  const incomplete = expect.stringMatching(/^0\nIncomplete, .*gone\.ts is left out: .*does not exist/);
  expect([(await app.run('count')).text, (await app.run('count')).text]).toEqual([incomplete, incomplete]);
});

test('answers that lack a pack give the reason why it did not load', async () => {
  const app = await serveProject({
    'requirements.txt': 'flask',
    'webscope.json': { plugins: [['webscope-plugin-python', { python: 'python3' }]] },
  });
  for (const name of ['routes', 'migrations']) {
    const { text } = await app.run(name);
    expect(text).toMatch(/webscope-plugin-python is left out: its options: python: /);
    expect(text).not.toContain('to plugins');
  }
});
