import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../build/mcp-client.ts';
import { tempProject, writeFiles } from '../support/index.ts';
import { packSource } from '../support/packs.ts';

const PATIENCE = { timeout: 30_000 };
const route = (path) => `{ method: 'GET', path: ${path}, handler: 'h', file: 'a.route', line: 1 }`;

/** A pack's code may `sign(name)`, and wait `until(name)` is signed. The signs lie outside the project. */
async function serve(bodies, files = {}, env = {}) {
  const signs = tempProject();
  const head = `import { existsSync, writeFileSync } from 'node:fs';
    const signs = ${JSON.stringify(`${signs}/`)};
    const sign = (name) => writeFileSync(signs + name, '');
    const until = async (name) => { while (!existsSync(signs + name)) await new Promise((go) => setTimeout(go, 5)); };`;
  const packs = Object.fromEntries(
    [bodies].flat().map((body, index) => [`./pack${index}.js`, `${head}\n${packSource(`pack${index}`, body)}`]),
  );
  const root = tempProject({ 'webscope.json': { plugins: Object.keys(packs) }, ...packs, 'a.route': '/old', ...files });
  const server = await connect({ cwd: root, env });
  onTestFinished(server.close);
  return {
    root,
    run: async (script, args = [], options) => (await server.call('run', { script, args }, options)).text,
    sign: (name) => writeFiles(signs, { [name]: '' }),
    until: (name) => vi.waitFor(() => expect(existsSync(join(signs, name))).toBe(true), PATIENCE),
  };
}

test.each([
  ['worker', 'pure: true'],
  ['main thread', 'live: true'],
])('a call in the %s that follows an edit takes nothing from an analysis that began before', async (_, where) => {
  const { root, run, sign, until } = await serve([
    `pure: true,
    facts: { async route({ files }) {
      const path = await files.read('a.route');
      sign('read');
      await until('go');
      return [${route('path')}];
    } }`,
    `pure: true,
    adapters: { paths: { description: 'Paths', ${where}, run: ((paths) => async (context, [name]) => {
      await context.files.glob('*');
      sign(name);
      return context.cached(paths);
    })(async ({ facts }) => (await facts('route'))[0].path) } }`,
  ]);
  const before = run('paths', ['first']);
  await until('read');
  writeFiles(root, { 'a.route': '/new' });
  const after = run('paths', ['second']);
  await until('second');
  sign('go');
  expect([await before, await after, await run('paths', ['third'])]).toEqual(['/old', '/new', '/new']);
});

test('two calls that share a provider both get what its program printed', async () => {
  const { run, sign, until } = await serve(`pure: true,
    facts: { async route({ exec }) {
      await until('go');
      const { stdout } = await exec([process.execPath, '-p', '"/printed"']).catch(() => ({ stdout: '/guessed' }));
      return [${route('stdout.trim()')}];
    } },
    adapters: { first: { description: 'Path', pure: true, async run({ files, facts }, [name]) {
      await files.glob('*');
      sign(name);
      return (await facts('route'))[0].path;
    } } }`);
  const answers = Promise.all([run('first', ['a']), run('first', ['b'])]);
  await Promise.all([until('a'), until('b')]);
  sign('go');
  expect(await answers).toEqual(['/printed', '/printed']);
});

test('what a cancelled provider had so far is not kept', async () => {
  const { run, sign, until } = await serve(`options: z.object({}).transform(() => ({ notPlain() {} })),
    facts: { async route({ signal }) {
      if (existsSync(signs + 'ended')) return [${route("'/whole'")}];
      sign('started');
      await new Promise((go) => signal.addEventListener('abort', go));
      sign('ended');
      return [${route("'/half'")}];
    } }`);
  const cancelling = new AbortController();
  const cancelled = run('routes', [], { signal: cancelling.signal }).catch(() => sign('cancelled'));
  await until('started');
  cancelling.abort();
  await Promise.all([cancelled, until('ended')]);
  expect(await run('routes')).toContain('GET /whole');
});

test('a result of one file follows a second file that was parsed for it', async () => {
  const { root, run } = await serve(
    `facts: { route: ((read) => async ({ cachedFile }) => [${route("await cachedFile('a.route', read)")}])(
      ({ text }, { parse }) => parse(text, (syntax) => '/' + syntax.text)) }`,
    { 'a.route': 'included.py', 'included.py': 'old' },
  );
  expect(await run('routes')).toContain('GET /old');
  writeFiles(root, { 'included.py': 'fresh' });
  expect(await run('routes')).toContain('GET /fresh');
});

test('so do two providers that asked for that result at once', async () => {
  const cache = tempProject();
  const { root, run } = await serve(
    `pure: true, facts: ((read) => ({
      route: async ({ cachedFile }) => [${route("await cachedFile('a.route', read)")}],
      screen: async ({ cachedFile }) => [{ path: await cachedFile('a.route', read), file: 'a.route', line: 1 }],
    }))(async ({ text }, { parse }) => {
      await new Promise((go) => setTimeout(go, 200));
      return parse(text, (syntax) => '/' + syntax.text);
    }),
    adapters: { both: { description: 'Both', pure: true, run: async ({ facts }) =>
      (await Promise.all([facts('route'), facts('screen')])).map(([{ path }]) => path).join() } }`,
    { 'a.route': 'included.py', 'included.py': 'old' },
    { WEBSCOPE_CACHE: cache },
  );
  expect(await run('both')).toBe('/old,/old');
  // Both providers' facts, and the answer.
  const entries = () => readdirSync(cache, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  await vi.waitFor(() => expect(entries().length).toBeGreaterThan(2), PATIENCE);
  writeFiles(root, { 'included.py': 'fresh' });
  expect(await run('both')).toBe('/fresh,/fresh');
});

test('a link that is no longer ignored is named as not read', async () => {
  const { root, run } = await serve(`pure: true, facts: { route: () => [${route("'/a'")}] }`, { '.ignore': 'shared' });
  symlinkSync(tempProject({ 'routes.py': '' }), join(root, 'shared'));
  expect(await run('routes')).not.toContain('shared');
  writeFiles(root, { '.ignore': 'other' });
  expect(await run('routes')).toContain('shared (a link out of the root)');
});

test('a provider that opens an ignored file by itself follows it, once it has asked whether it exists', async () => {
  const { root, run } = await serve(
    `facts: { async route({ files, root }) {
      await files.exists('built.txt');
      return [${route("(await import('node:fs')).readFileSync(root + '/built.txt', 'utf8')")}];
    } }`,
    { '.ignore': 'built.txt', 'built.txt': '/old' },
  );
  expect(await run('routes')).toContain('GET /old');
  writeFiles(root, { 'built.txt': '/new' });
  expect(await run('routes')).toContain('GET /new');
});

test('each call that shares a result is told that it rests on a failed provider', async () => {
  const { run, sign, until } = await serve([
    `pure: true, facts: { async table() { await until('go'); throw new Error('broken schema'); } }`,
    `pure: true,
    facts: { route: async ({ facts }) => (await facts('table')).map(() => (${route("'/a'")})) },
    adapters: { paths: { description: 'Paths', pure: true, async run({ facts, files }, [name]) {
      await files.glob('*');
      const routes = facts('route');
      sign(name);
      return \`\${(await routes).length} routes\`;
    } } }`,
  ]);
  const answers = Promise.all([run('paths', ['first']), run('paths', ['second'])]);
  await Promise.all([until('first'), until('second')]);
  sign('go');
  const told = '0 routes\nIncomplete: plugin pack0 failed to state table facts: broken schema';
  expect(await answers).toEqual([told, told]);
});

test.each([
  ['by itself', `files.read('a.route')`, '1 /old'],
  ['in a shared result', `cached(({ files }) => files.read('a.route'))`, '2 /old'],
])("a provider follows what another pack's facts read %s", async (_, read, afterOtherEdit) => {
  const { root, run } = await serve(
    [
      `pure: true,
      facts: { route: async ({ files, cached }) => [${route(`await ${read}`)}] },
      adapters: { other: { description: 'Other', pure: true, run: ({ files }) => files.read('other.txt') } }`,
      `pure: true,
      facts: { screen: ((runs) => async ({ facts }) =>
        [{ path: ++runs + ' ' + (await facts('route'))[0].path, file: 'a.route', line: 1 }])(0) },
      adapters: { screen: { description: 'Screen', pure: true, run: async ({ facts }) => (await facts('screen'))[0].path } }`,
    ],
    { 'other.txt': 'one' },
  );
  expect([await run('other'), await run('screen')]).toEqual(['one', '1 /old']);
  writeFiles(root, { 'other.txt': 'two' });
  expect([await run('other'), await run('screen')]).toEqual(['two', afterOtherEdit]);
  writeFiles(root, { 'a.route': '/new' });
  expect(await run('screen')).toMatch(/ \/new$/);
});
