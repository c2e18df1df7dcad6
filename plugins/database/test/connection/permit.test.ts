import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { addressesToTry } from '../../src/connection/address.ts';
import { withLibpqDefaults } from '../../src/connection/libpq-defaults.ts';
import { applyParameters } from '../../src/connection/parameters.ts';
import { requireLocal } from '../../src/connection/permit.ts';
import { packStating } from '../support/pack.ts';

const SHOP = { name: 'main', isDefault: true, engine: 'postgres', database: 'shop' };

test('a host is judged by its name alone', () => {
  for (const host of [
    undefined,
    'LocalHost',
    'db.localhost',
    '127.0.0.2',
    '::1',
    '0.0.0.0',
    'mysql',
    'host.docker.internal',
  ]) {
    expect(() => requireLocal({ ...SHOP, host })).not.toThrow();
  }
  for (const host of [
    'db.example.com',
    '10.0.0.5',
    '127.0.0.1.example.com',
    'localhost.example',
    '167772165',
    'fd00::1',
  ]) {
    expect(() => requireLocal({ ...SHOP, host })).toThrow(`${host} is not this machine`);
  }
});

test('a parameter or a variable of libpq cannot carry a connection past the check', () => {
  for (const target of [
    applyParameters({ ...SHOP, host: 'localhost', parameters: { host: '10.0.0.5' } }),
    applyParameters({ ...SHOP, host: 'localhost', parameters: { hostaddr: '10.0.0.5' } }),
    withLibpqDefaults(SHOP, { PGHOST: '10.0.0.5' }),
  ]) {
    expect(() => requireLocal(target)).toThrow('10.0.0.5 is not this machine');
  }
});

test("only a container's name falls back on this machine, and the name itself takes leave", () => {
  const tried = (settings, mayLeave) =>
    addressesToTry({ engine: 'mysql', ...settings }, mayLeave).map(({ host, port }) => `${host}:${port}`);
  expect(tried({ host: 'db' }, false)).toEqual(['127.0.0.1:3306']);
  expect(tried({ host: 'db' }, true)).toEqual(['db:3306', '127.0.0.1:3306']);
  expect(tried({ host: 'db', forwardedPort: 3307 }, true)).toEqual(['127.0.0.1:3307', 'db:3306']);
  expect(tried({ host: 'db.example.test', forwardedPort: 3307 }, true)).toEqual(['db.example.test:3306']);
});

test('the refusal names the host, whether a pack or a variable led to it', async () => {
  const refusal = /^PostgreSQL database shop at db\.example\.com:5432 was not opened: .*project\.allow_remote/;
  const byVariable = {
    'webscope.json': { project: { database: 'env:URL' } },
    '.env': 'URL=postgres://db.example.com/shop',
  };
  for (const files of [packStating({ connection: [{ ...SHOP, host: 'db.example.com' }] }), byVariable]) {
    expect((await (await serveProject(files)).run('sql', 'SELECT 1')).text).toMatch(refusal);
  }
});

test('production is not connected to, until a person allows it or writes the URL', async () => {
  let knocks = 0;
  const server = createServer((socket) => socket.destroy(void knocks++)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const url = `postgres://127.0.0.1:${server.address().port}/shop?sslmode=disable`;
  const ask = async (project) => {
    const { run } = await serveProject({ 'webscope.json': { project }, '.env': `RAILS_ENV=production\nURL=${url}` });
    return (await run('sql', 'SELECT 1')).text;
  };
  expect([await ask({ database: 'env:URL' }), knocks]).toEqual([
    expect.stringContaining('RAILS_ENV is "production"'),
    0,
  ]);
  await ask({ database: 'env:URL', allow_remote: true });
  await ask({ database: url });
  expect(knocks).toBe(2);
});

test.each(['staging', 'prd', 'production-eu'])('a database is not opened unasked with APP_ENV=%s', async (mode) => {
  const { run } = await serveProject({
    'webscope.json': { project: { database: 'env:URL' } },
    '.env': `APP_ENV=${mode}\nURL=sqlite:shop.db`,
    'shop.db': '',
  });
  expect((await run('sql', 'SELECT 1')).text).toContain(`was not opened: the app's APP_ENV is "${mode}"`);
});
