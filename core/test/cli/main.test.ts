import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../src/config/package.ts';
import { servePages } from '../support/browser.ts';
import { cli, tempProject } from '../support/index.ts';
import { laravelApp, packSource } from '../support/packs.ts';
import { serveProject } from '../support/serve.ts';

test('the shell gives the same answers as MCP, and exits 1 on a failure', async () => {
  const app = await serveProject(laravelApp());
  for (const [words, tool, args] of [
    [['search', 'every note', '--path', 'app'], 'search', { query: 'every note', path: 'app' }],
    [['read', '--symbol', 'NoteController.index'], 'read', { symbol: 'NoteController.index' }],
    [['read', '.env'], 'read', { file: '.env' }],
    [['run', 'routes', 'notes'], 'run', { script: 'routes', args: ['notes'] }],
  ]) {
    const { text, isError } = await app.call(tool, args);
    expect(await cli(words, { cwd: app.root })).toEqual({ stdout: text, stderr: '', exitCode: Number(isError) });
  }
});

test('-manifest and -version work, and what follows a script is its own', async () => {
  const root = tempProject({
    'webscope.json': { plugins: ['./pack.ts'] },
    'pack.ts': packSource('echo', 'adapters: { echo: { description: "Echoes", run: (_, args) => args } }'),
  });
  const words = ['-manifest', join(root, 'webscope.json'), 'run', 'echo', '-version', '--help'];
  expect((await cli(words, { cwd: tempProject() })).stdout).toBe('["-version","--help"]');
  expect((await cli(['-version'])).stdout).toBe(version);
});

test('an unknown command names the nearest', async () => {
  expect(await cli(['serch', 'x'], { cwd: tempProject() })).toMatchObject({
    stdout: 'Unknown command "serch". Nearest: search.',
    exitCode: 1,
  });
});

test('--doctor says where each pack came from, and a warning is no failure', async () => {
  const cwd = tempProject({
    'webscope.json': { plugins: ['webscope-plugin-astro', './pack.ts'], storge: 'x' },
    'pack.ts': packSource('mine', 'doctor: async () => [{ level: "warning", text: "no tea", fix: "Boil water." }]'),
  });
  const { stdout, exitCode } = await cli(['--doctor'], { cwd });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^ok +pack astro, carried: .*built-in\.js$/m);
  expect(stdout).toContain(`pack mine, local: ${join(cwd, 'pack.ts')}`);
  expect(stdout).toMatch(/^warning unknown key "storge"; did you mean "storage"\?\n +fix: /m);
  expect(stdout).toMatch(/^warning no tea\n +fix: Boil water\.$/m);
});

test('--doctor names the variables that a sign-in cannot read', async () => {
  const logins = { admin: [['fill', { User: 'env:SHOP_USER', Password: 'env:SHOP_PASSWORD' }]] };
  const cwd = tempProject({ 'webscope.json': { allowed_env: ['SHOP_USER'], project: { logins } } });
  const { stdout, exitCode } = await cli(['--doctor'], { cwd });
  expect(exitCode).toBe(1);
  expect(stdout).toContain('warning signing in as admin needs SHOP_USER, which is not set here');
  expect(stdout).toContain('problem signing in as admin needs SHOP_PASSWORD, which is not allowed');
});

test('--doctor says whether the app answers at its address, and that its sign-in has no role', async () => {
  const site = await servePages({
    '/': (_, response) => response.writeHead(400).end('<title>DisallowedHost\n  at /</title>'),
    '/shop': (_, response) => response.writeHead(404).end(),
  });
  const route = "{ method: 'GET', path: '/accounts/login/', handler: 'login', file: 'pack.js', line: 1 }";
  const doctor = async (project) => {
    const files = { 'pack.js': packSource('mine', `facts: { route: () => [${route}] }`) };
    const cwd = tempProject({ ...files, 'webscope.json': { plugins: ['./pack.js'], project } });
    const { stdout } = await cli(['--doctor'], { cwd, env: { WEBSCOPE_CDP: site.url } });
    return stdout.split('\n').filter((line) => /app: |sign-in/.test(line));
  };
  const logins = { admin: { user: 'ann', password: 'tulip' } };
  expect(await doctor({ base_url: site.url })).toEqual([
    `warning app: ${site.url} answers 400 (DisallowedHost at /)`,
    'warning the app has a sign-in (/accounts/login/), and project.logins has no role',
  ]);
  expect(await doctor({ base_url: `${site.url}/shop`, logins })).toEqual([`ok      app: ${site.url}/shop answers`]);
  site.routes['/'] = (request) => request.socket.destroy();
  expect(await doctor({ base_url: site.url, logins })).toEqual([
    `warning app: ${site.url} did not answer (ECONNRESET)`,
  ]);
  await site.close();
});

test('--doctor fails on a broken manifest, with its fix', async () => {
  const { stdout, exitCode } = await cli(['--doctor'], { cwd: tempProject({ 'webscope.json': '{"trim": 3}' }) });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /^problem .*webscope\.json: trim: expected object, received number\.\n +fix: .+\n1 problem\.$/,
  );
});
