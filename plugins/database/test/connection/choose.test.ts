import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cli, tempProject } from '../../../../core/test/support/index.ts';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { addressesToTry } from '../../src/connection/address.ts';
import { parseDatabaseUrl } from '../../src/connection/url.ts';
import { PASSWORD, startEngine, USER } from '../support/engines.ts';
import { freePort } from '../support/server-process.ts';
import { answer, failure } from '../support/shop.ts';

const packStating = (facts) => ({
  'webscope.json': { plugins: ['./pack.js'] },
  'pack.js': `const facts = ${JSON.stringify(facts)};
    export default { name: 'pack', apiVersion: 1, facts: Object.fromEntries(Object.entries(facts).map(([kind, list]) => [kind, () => list])) };`,
});

test('URLs', () => {
  expect(
    parseDatabaseUrl('main', ' postgresql+psycopg://a%40b:p%23w@[::1]:5433/my%20db?sslmode=require&schema=app'),
  ).toEqual({
    name: 'main',
    isDefault: false,
    engine: 'postgres',
    database: 'my db',
    host: '::1',
    port: 5433,
    user: 'a@b',
    password: 'p#w',
    tls: 'require',
    schemas: ['app'],
  });
  const files = ['sqlite:///abs/app.db', 'sqlite:data/app.db', 'SQLite:///C:/app.db'];
  expect(files.map((url) => parseDatabaseUrl('main', url).database)).toEqual([
    '/abs/app.db',
    'data/app.db',
    'C:/app.db',
  ]);
  for (const url of [
    'oracle://a:hunter2@h/d',
    'mysql://a:hunter2#@h/d',
    'mysql://a:1/hunter2@h/d',
    'mysql://a:hunter2@h',
  ]) {
    expect(() => parseDatabaseUrl('main', url)).toThrow(/^The URL of connection "main" (?!.*hunter2)/);
  }
});

test("only a container's name falls back on this machine", () => {
  const tried = (settings) =>
    addressesToTry({ engine: 'mysql', ...settings }).map(({ host, port }) => `${host}:${port}`);
  expect(tried({ host: 'db' })).toEqual(['db:3306', '127.0.0.1:3306']);
  expect(tried({ host: 'db', forwardedPort: 3307 })).toEqual(['127.0.0.1:3307', 'db:3306']);
  expect(tried({ host: 'db.example.test', forwardedPort: 3307 })).toEqual(['db.example.test:3306']);
});

test('a missing SQLite file is named, and not created', async () => {
  const { run, root } = await serveProject({ 'webscope.json': { project: { database: 'sqlite:app.db' } } });
  expect((await run('sql', 'SELECT 1')).text).toContain(`${join(root, 'app.db')}: the file does not exist`);
  expect(existsSync(join(root, 'app.db'))).toBe(false);
});

test('with no connection, schema and fields answer from the code', async () => {
  const at = { file: 'schema.x', line: 3 };
  const column = { ...at, name: 'title', type: 'string', declaredType: 'varchar(20)', nullable: false };
  const use = { table: 'posts', column: 'title', line: 1 };
  const { run } = await serveProject(
    packStating({
      table: [{ ...at, name: 'posts', columns: [column], indexes: [{ ...at, columns: ['title'], unique: true }] }],
      rule: [{ ...at, field: 'title', text: 'max:20', table: 'posts', handlers: [] }],
      columnUse: ['read', 'read', 'maybe'].map((access) => ({ ...use, access, file: access })),
    }),
  );
  expect(await run('schema', 'posts')).toEqual(
    answer(
      'posts: 1 column, as declared from schema.x:3',
      'title varchar(20)',
      'unique (title)',
      'No database is connected.',
    ),
  );
  expect((await run('fields', 'posts')).text).toMatch(/\ntitle varchar\(20\) \| \? \| 1\/0 \| max:20$/);
  expect(await run('sql', 'SELECT 1')).toEqual(
    failure('No database connection is known. Set project.database in the manifest.'),
  );
});

describe.for(['postgres', 'mysql'])('%s', (name) => {
  test('failures give their cause and never the password; a container is reached by its forwarded port', async () => {
    const engine = await startEngine(name);
    onTestFinished(engine.stop);
    const { url } = await engine.createDatabase('shop');
    const database = {
      default: 'env:SHOP_URL',
      wrong: url.replace(encodeURIComponent(PASSWORD), 'not-the-one'),
      down: url.replace(String(engine.port), String(await freePort())),
      absent: `${url}x`,
    };
    const { run, root } = await serveProject({
      'webscope.json': { project: { database } },
      '.env': `SHOP_URL="${url}"`,
    });
    expect(await run('sql', `SELECT '${PASSWORD}' AS echo`)).toEqual(answer('1 row', 'echo', '••••'));
    const causes = { wrong: /password/, down: /nothing listens there/, absent: /does not exist|Unknown database/ };
    for (const [connection, cause] of Object.entries(causes)) {
      const { text, isError } = await run('sql', '--connection', connection, 'SELECT 1');
      expect([isError, cause.test(text), /not-the-one|w.{1,3}rd\W/.test(text.replaceAll('password', ''))]).toEqual([
        true,
        true,
        false,
      ]);
    }
    const broken = await cli(['--doctor'], { cwd: root });
    expect([broken.exitCode, broken.stdout]).toEqual([1, expect.stringContaining('nothing listens there')]);

    const inContainer = { name: 'main', isDefault: true, engine: name, database: 'shop', host: 'db' };
    const connection = [{ ...inContainer, forwardedPort: engine.port, user: USER, password: PASSWORD }];
    const { stdout } = await cli(['--doctor'], { cwd: tempProject(packStating({ connection })) });
    expect(stdout).toContain(`shop at 127.0.0.1:${engine.port}, the forwarded port of container "db"`);
  });
});
