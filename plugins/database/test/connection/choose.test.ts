import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cli, tempProject } from '../../../../core/test/support/index.ts';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { PASSWORD, startEngine, USER } from '../support/engines.ts';
import { packStating } from '../support/pack.ts';
import { freePort } from '../support/server-process.ts';
import { answer, failure } from '../support/shop.ts';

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
    const detour = `database shop at 127.0.0.1:${engine.port}, in place of the host "db".`;
    expect(stdout).toContain(detour);
    const contained = await serveProject(packStating({ connection }));
    for (const _ of ['cold', 'warm']) {
      const { text } = await contained.run('sql', 'SELECT 1 AS one');
      expect(text.split('\n')).toEqual(['1 row', 'one', '1', expect.stringMatching(`^From \\w+ ${detour}$`)]);
    }
  });
});

const APP = 'services:\n  app:\n    ';
const EXTENDS = `${APP}extends: { file: base.yml, service: app }`;
const SET = /^DB_NAME is set in/;

test.for([
  [{ 'docker/compose.yml': `${APP}environment: [DB_NAME=b.db]` }, /^DB_NAME is set in docker\/compose\.yml/],
  [{ '.devcontainer/compose.yml': `${APP}env_file: ../a.env`, 'a.env': 'DB_NAME=b.db' }, /^DB_NAME is set in/],
  [{ 'compose.yml': `${APP}env_file: [{ path: vars }]`, vars: 'DB_NAME="b.db"' }, /^DB_NAME is set in/],
  [{ 'compose.yml': `${APP}environment: [` }, /^compose\.yml or a file that it names cannot be read/],
  [{ 'compose.yml': `${APP}env_file: a.env\n    environment: [DB_NAME=a.db]`, 'a.env': 'DB_NAME=b.db' }, /^1 row/],
  [{ 'compose.yml': `${APP}ports: !reset []`, 'compose.override.yml': '# none' }, /^1 row/],
  [{ 'blog/compose.yml': `${APP}environment: [DB_NAME=b.db]`, 'blog/package.json': {} }, /^1 row/],
  [
    { 'compose.yml': 'include: [ops/web.yml]', 'ops/web.yml': `${APP}env_file: a.env`, 'ops/a.env': 'DB_NAME=b.db' },
    SET,
  ],
  [{ 'compose.yml': 'include: [{ path: [gone.yml] }]' }, /^compose\.yml or a file that it names cannot be read/],
  [{ 'compose.yml': 'include: [compose.yml]' }, /cannot be read/],
  [{ 'compose.yml': EXTENDS, 'base.yml': `${APP}environment: [DB_NAME=b.db]` }, SET],
  [
    { 'compose.yml': `${EXTENDS}\n    environment: [DB_NAME=a.db]`, 'base.yml': `${APP}environment: [DB_NAME=b.db]` },
    /^1 row/,
  ],
  [{ '.env': 'COMPOSE_FILE=a.yml:b.yml', 'a.yml': '', 'b.yml': `${APP}environment: [DB_NAME=b.db]` }, SET],
  [{ 'compose.yml': `${APP}environment:\n      DB_NAME: \${UNSET_NAME:-b.db}` }, SET],
  [{ 'compose.yml': `${APP}environment:\n      DB_NAME: \${DB_NAME:-b.db}` }, /^1 row/],
])('Compose is heard wherever it sets a variable: %j', async ([files, expected]) => {
  const main = { name: 'main', isDefault: true, engine: 'sqlite', database: 'a.db', variables: { DB_NAME: 'a.db' } };
  const { run } = await serveProject({ ...packStating({ connection: [main] }), 'a.db': '', ...files });
  expect((await run('sql', 'SELECT 1')).text).toMatch(expected);
});

test("PostgreSQL's password comes from a private password file", async () => {
  const engine = await startEngine('postgres');
  onTestFinished(engine.stop);
  const url = new URL((await engine.createDatabase('shop')).url);
  url.password = '';
  const own = `*:${engine.port}:${url.pathname.slice(1)}:${USER}:${PASSWORD.replace(/[:\\]/g, '\\$&')}`;
  const file = join(tempProject({ pass: `*:*:other:*:wrong\r\n${own}\r\n` }), 'pass');
  const { run } = await serveProject(
    { 'webscope.json': { project: { database: url.href } } },
    { env: { PGPASSFILE: file } },
  );
  chmodSync(file, 0o644);
  expect((await run('sql', 'SELECT 1')).isError).toBe(true);
  chmodSync(file, 0o600);
  expect(await run('sql', `SELECT '${PASSWORD}' AS echo`)).toEqual(answer('1 row', 'echo', '••••'));
});
