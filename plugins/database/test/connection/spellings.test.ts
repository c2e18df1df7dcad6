import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseDatabaseUrl } from 'webscope/plugin';
import { writeFiles } from '../../../../core/test/support/index.ts';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { PASSWORD, startEngine, USER } from '../support/engines.ts';

const MANIFEST = { 'webscope.json': { project: { database: 'env:SHOP_URL' } } };
const engines = {};
beforeAll(async () => {
  [engines.postgres, engines.mysql] = await Promise.all([startEngine('postgres'), startEngine('mysql')]);
  const [postgres, mysql] = await Promise.all(Object.values(engines).map((engine) => engine.createDatabase('shop')));
  await postgres.query('CREATE SCHEMA sales; CREATE SCHEMA "Sales"');
  for (const schema of ['public', 'sales', 'Sales'])
    await postgres.query(`CREATE TABLE "${schema}".place AS SELECT '${schema}' AS name`);
  await mysql.query("CREATE TABLE place AS SELECT 'mysql' AS name");
});
afterAll(() => Promise.all(Object.values(engines).map((engine) => engine.stop())));

/** `<pg>` and `<my>` stand for `user:password@host:port` of the two servers. */
function filledIn(spelling) {
  const user = `${USER}:${encodeURIComponent(PASSWORD)}`;
  const { postgres, mysql } = engines;
  const parts = {
    user,
    pg: `${user}@127.0.0.1:${postgres.port}`,
    my: `${user}@127.0.0.1:${mysql.port}`,
    port: postgres.port,
    myport: mysql.port,
    folder: postgres.folder,
    '%folder': encodeURIComponent(postgres.folder),
    socket: join(mysql.folder, 'socket'),
    password: PASSWORD,
    '%password': encodeURIComponent(PASSWORD),
  };
  return spelling.replace(/<([%\w]+)>/g, (_whole, name) => parts[name]);
}

/** What each spelling leads to, or else the error. */
async function outcomes(spellings, statement, files = {}) {
  const { run, root } = await serveProject({ ...MANIFEST, ...files });
  const found = {};
  for (const spelling of spellings) {
    writeFiles(root, { '.env': `NAME=shop\nSHOP_URL="${filledIn(spelling.replace('<root>', root))}"` });
    const { text, isError } = await run('sql', statement);
    found[spelling] = isError ? text : text.split('\n').slice(2).join('\n').replace(`${root}/`, '');
  }
  return found;
}

const reference = (inside) => `$\{${inside}}`;

test('a server is reached as the framework that wrote the URL would reach it', async () => {
  const meant = {
    // Laravel, Rails and Django
    'pgsql://<pg>/shop?search_path=sales&charset=utf8': 'sales',
    'postgresql://<pg>/shop?pool=5&encoding=unicode&schema_search_path=sales,public': 'sales',
    'mysql2://<my>/shop?reconnect=true': 'mysql',
    'trilogy://<user>@localhost/shop?socket=<socket>': 'mysql',
    'postgis://<pg>/shop': 'public',
    'psql://<pg>/shop?currentSchema=Sales': 'sales',
    'postgres://<user>@<%folder>:<port>/shop': 'public',
    'postgres://<user>@/<folder>/shop?port=<port>': 'public',
    "mysql://<my>/shop?init_command=SET sql_mode='STRICT_TRANS_TABLES'": 'mysql',
    // SQLAlchemy
    'postgresql+asyncpg://<pg>/shop?prepared_statement_cache_size=0': 'public',
    'postgresql+psycopg2://<pg>/shop?options=-csearch_path%3Dsales': 'sales',
    'postgresql+psycopg://<pg>/shop?options=-c+search_path%3Dsales': 'sales',
    'postgresql+psycopg2://<user>@:<port>/shop?host=<folder>': 'public',
    'mysql+pymysql://<user>@/shop?unix_socket=<socket>&charset=utf8mb4': 'mysql',
    'mariadb+mariadbconnector://<my>/shop': 'mysql',
    // Prisma, Symfony, PDO and JDBC
    'postgresql://<pg>/shop?schema=Sales&connection_limit=1&pgbouncer=true': 'Sales',
    'postgresql://<pg>/shop?serverVersion=16&charset=utf8': 'public',
    'pdo-mysql://<my>/shop?serverVersion=10.11.2-MariaDB&charset=utf8mb4': 'mysql',
    'mysql:host=127.0.0.1;port=<myport>;dbname=shop;user=billing;password=<password>': 'mysql',
    'jdbc:postgresql://127.0.0.1:<port>/shop?user=billing&password=<%password>': 'public',
    // libpq
    "host=127.0.0.1 port = <port> dbname=shop user=billing password='<password>' options='-c search_path=sales'":
      'sales',
    'postgresql://<pg>/postgres?dbname=shop&connect_timeout=10&application_name=app': 'public',
    [`postgres://<pg>/${reference('NAME')}`]: 'public',
    [`postgres://<pg>/${reference('UNSET:-shop')}`]: 'public',
  };
  expect(await outcomes(Object.keys(meant), 'SELECT name FROM place')).toEqual(meant);
});

test('a SQLite file is found where the framework that wrote the URL keeps it', async () => {
  const meant = {
    'sqlite:///a.db': 'a.db',
    'sqlite+aiosqlite:///./a.db': 'a.db',
    'sqlite:///<root>/a.db': 'a.db',
    'sqlite://<root>/a.db': 'a.db',
    'sqlite:///flask.db': 'instance/flask.db',
    'sqlite:///file:a.db?mode=ro&uri=true': 'a.db',
    'sqlite3:storage/development.sqlite3?timeout=5000': 'storage/development.sqlite3',
    'file:./dev.db?connection_limit=1': 'prisma/dev.db',
    'file:../a.db': 'a.db',
    'file://<root>/a.db': 'a.db',
    'sqlite:///%kernel.project_dir%/var/data_%kernel.environment%.db': 'var/data_dev.db',
  };
  const files = Object.fromEntries(Object.values(meant).map((file) => [file, '']));
  expect(await outcomes(Object.keys(meant), 'SELECT file FROM pragma_database_list', files)).toEqual(meant);
});

test('what could lead to other data, and cannot be honoured, is refused', async () => {
  const reasons = {
    'postgres://<pg>/shop?service=reports': 'sets service, which Webscope cannot honour',
    'postgres://<pg>,127.0.0.1:<port>/shop': 'several hosts',
    'postgres://<pg>/shop?sslmode=requird': 'unknown sslmode',
    'mysql://<my>/shop?schema=other': 'sets schema',
    'mysql://<my>/shop?init_command=USE other': 'sets init_command',
    'mysql://<my>': 'names no database',
    [`postgres://<pg>/${reference('UNSET')}`]: 'needs UNSET',
    'sqlite:///:memory:': "the app's memory",
    'file:a.db?mode=memory': 'sets mode',
    'sqlite:///both.db': 'could mean',
  };
  const found = await outcomes(Object.keys(reasons), 'SELECT 1', { 'a.db': '', 'both.db': '', 'instance/both.db': '' });
  for (const [spelling, reason] of Object.entries(reasons)) expect(found[spelling]).toContain(reason);
});

test('.env.local wins, except where the framework does not read it', async () => {
  const files = {
    ...MANIFEST,
    '.env': 'SHOP_URL=sqlite:a.db',
    '.env.local': 'SHOP_URL=sqlite:b.db',
    'a.db': '',
    'b.db': '',
  };
  const fileOf = async (marker) => {
    const { run } = await serveProject({ ...files, [marker]: '' });
    return basename((await run('sql', 'SELECT file FROM pragma_database_list')).text);
  };
  expect([await fileOf('symfony.lock'), await fileOf('artisan')]).toEqual(['b.db', 'a.db']);
  files['package.json'] = {};
  expect(await fileOf('requirements.txt')).toBe('b.db');
  expect(await fileOf('manage.py')).toMatch(/^SHOP_URL differs between \.env/);
});

test('the parts of a URL, and errors that keep its password to themselves', () => {
  expect(parseDatabaseUrl(' postgresql://a%40b:p#w?@[::1]:5433/my%20db?sslmode=require')).toEqual({
    engine: 'postgres',
    database: 'my db',
    host: '::1',
    port: 5433,
    user: 'a@b',
    password: 'p#w?',
    parameters: { sslmode: 'require' },
  });
  expect(parseDatabaseUrl('SQLite:///C:/app.db').database).toBe('C:/app.db');
  for (const url of [
    'oracle://a:hunter2@h/d',
    'mysql://a:1/hunter2@h/d',
    'mysql://a:1/b?hunter2@h/d',
    "password='hunter2",
  ]) {
    expect(() => parseDatabaseUrl(url)).toThrow(/^(names no known engine|is malformed)(?!.*hunter2)/);
  }
});
