import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempProject } from '../support/index.ts';
import { serveProject } from '../support/serve.ts';

const SECRET = [
  ...['.envrc', '.env-production', 'docker/db.env', '.netrc', 'id_ecdsa', 'prod.tfstate', 'bootstrap/cache/config.php'],
  ...['.env', '.ENV.local', 'api/.env.production', 'tls/Server.PEM', 'a.key', 'a.p12', 'id_rsa.pub', 'ID_ed25519'],
  ...['Auth.json', '.aws/credentials', 'Credentials.json', 'credentials.md', '.npmrc', '.git/config', 'sub/.GIT/HEAD'],
];
const VISIBLE = ['.env.example', 'app/CredentialsController.php', 'credentials/Form.vue', 'environment.ts'];

test('secret files are never seen, in any letter case or through a link', async () => {
  const { call, root } = await serveProject(Object.fromEntries([...SECRET, ...VISIBLE].map((file) => [file, 'word'])));
  symlinkSync('.env', join(root, 'settings.txt'));
  symlinkSync('.git', join(root, 'history'));
  for (const path of [...SECRET, 'settings.txt', 'history/config', 'app/../.env', 'history']) {
    const refusal = { isError: true, text: expect.stringContaining('may hold secrets') };
    expect(await call('read', { file: path })).toEqual(refusal);
    expect(await call('search', { query: 'word', path })).toEqual(refusal);
  }
  for (const args of [{ query: 'word' }, { query: 'word', path: '**' }, { query: '', mode: 'files' }]) {
    const rows = (await call('search', args)).text.split('\n').slice(1);
    expect(rows.map((row) => row.split(':')[0])).toEqual(VISIBLE);
  }
  expect((await call('search', { query: 'word', path: 'history/*' })).text).toMatch(/may hold secrets/);
  expect((await call('search', { query: 'word', path: '*.key' })).text).toMatch(/may hold secrets/);
  for (const file of VISIBLE) expect((await call('read', { file })).text).toBe(`${file}:1-1\nword`);
});

test('nothing outside the root is seen, nor whether it exists', async () => {
  const outside = tempProject({ 'far.js': 'function far() {}' });
  const { call, root } = await serveProject({ 'src/near.js': 'function near() {}' });
  symlinkSync(outside, join(root, 'out'));
  symlinkSync(join(outside, 'far.js'), join(root, 'far.js'));
  symlinkSync('src', join(root, 'alias'));
  const paths = [
    join(outside, 'far.js'),
    `../${basename(outside)}/far.js`,
    'far.js',
    'out',
    'out/absent.js',
    'out/*.js',
  ];
  for (const path of paths) {
    const refusal = { isError: true, text: expect.stringContaining("outside the project's root") };
    expect(await call('read', { file: path })).toEqual(refusal);
    expect(await call('search', { query: 'far', path })).toEqual(refusal);
  }
  expect((await call('search', { query: 'far' })).text).toBe(
    'No hits.\nnot read: far.js (a link out of the root), out (a link out of the root)',
  );
  expect((await call('read', { file: 'alias/near.js' })).text).toBe('alias/near.js:1-1\nfunction near() {}');
  expect((await call('read', { file: join(root, 'src/near.js') })).text).toBe('src/near.js:1-1\nfunction near() {}');
});
