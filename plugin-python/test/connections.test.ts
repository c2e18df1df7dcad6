import { expect, test } from 'vitest';
import { django, gapLines, openFiles, openFixture } from './support/projects.ts';

const targetsOf = async (app) =>
  (await app.facts('connection')).map(({ normal, sources, isDefault, variables, caveat, ...target }) => target);

test.each([
  ['django', (root) => `${root}/db.sqlite3`],
  ['fastapi', () => 'garden.db'],
  ['flask', () => 'instance/notes.db'],
])("%s's SQLite file is where the framework puts it", async (name, database) => {
  const app = await openFixture(name);
  expect(await targetsOf(app)).toEqual([{ name: 'default', engine: 'sqlite', database: database(app.root) }]);
});

test('.env decides between databases and fills them in', async () => {
  const settings = `
import dj_database_url
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}
if os.getenv("DB") == "mysql":
    DATABASES["default"] = {"ENGINE": "django.db.backends.mysql", "NAME": os.environ["NAME"], "PORT": "3307"}
DATABASES["reports"] = dj_database_url.config()`;
  const env = 'DB=mysql\nNAME=shop\nDATABASE_URL=postgres://ana:p%40ss@localhost:5433/${NAME}?sslmode=require\n';
  const app = await openFiles(django({ '.env': env }, settings));
  expect(await targetsOf(app)).toEqual([
    { name: 'default', engine: 'mysql', database: 'shop', port: 3307 },
    {
      name: 'reports',
      engine: 'postgres',
      database: 'shop',
      host: 'localhost',
      port: 5433,
      user: 'ana',
      password: 'p@ss',
      parameters: { sslmode: 'require' },
    },
  ]);
  expect((await app.facts('connection'))[0].sources).toEqual(['.env', 'conf.py']);
});

test("a URL that Pydantic builds from settings is read with the environment's values", async () => {
  const app = await openFiles({
    '.env': 'db_host=localhost\nDB_PASSWORD=a/b\n',
    'db.py': `
      from pydantic import PostgresDsn, computed_field
      from pydantic_settings import BaseSettings
      from sqlalchemy import create_engine
      class Settings(BaseSettings):
          DB_HOST: str
          DB_PASSWORD: str = ""
          @computed_field
          @property
          def url(self):
              return PostgresDsn.build(scheme="postgresql+psycopg", username="app", password=self.DB_PASSWORD, host=self.DB_HOST, path="shop")
      engine = create_engine(str(Settings().url))`,
  });
  expect(await targetsOf(app)).toEqual([
    { name: 'default', engine: 'postgres', database: 'shop', host: 'localhost', user: 'app', password: 'a/b' },
  ]);
});

test('a database that the source does not decide is a gap', async () => {
  const app = await openFiles({
    'db.py': 'import os\nfrom sqlalchemy import create_engine\nengine = create_engine(os.environ["URL"])\n',
  });
  const found = await app.facts('connection');
  expect([...found, ...gapLines(found)]).toEqual([
    'db.py:3 the database "default" could not be resolved: os.environ["URL"]',
  ]);
});

test("what Django and SQLAlchemy pass to the driver is stated too, and a URL's variable goes by its own name", async () => {
  const settings = `
import dj_database_url
DATABASES = {"default": dj_database_url.config(env="SHOP_URL")}
DATABASES["default"]["NAME"] = "copy"
DATABASES["default"]["OPTIONS"] = {"options": "-c search_path=sales", "assume_role": "clerk", "service": pick()}`;
  const env = 'DATABASE_URL=postgres://localhost/other\nSHOP_URL=postgres://ana:a#b@localhost/shop # ours';
  expect(await targetsOf(await openFiles(django({ '.env': env }, settings)))).toMatchObject([
    { database: 'copy', password: 'a#b', parameters: { options: '-c search_path=sales -c role=clerk', service: null } },
  ]);
  const code = `from sqlalchemy.ext.asyncio import create_async_engine
engine = create_async_engine("postgresql+asyncpg://localhost/shop", connect_args={"server_settings": {"search_path": "sales"}})`;
  expect(await targetsOf(await openFiles({ 'db.py': code }))).toMatchObject([
    { parameters: { options: '-c search_path=sales' } },
  ]);
});

test("the code's fallback is said, and of several databases none is taken for the app's", async () => {
  const start = 'import os\nfrom sqlalchemy import create_engine\n';
  const first = 'engine = create_engine(os.getenv("SHOP_DB_URL", "sqlite:///./a.db"))\n';
  const alone = await openFiles({ 'db.py': start + first, 'a.db': '' });
  expect((await alone.run('sql', 'SELECT 1')).text).toMatch(/a\.db\. That is the code's fallback, with SHOP_DB_URL at/);
  const both = await openFiles({ 'db.py': `${start}jobs = create_engine("sqlite:///jobs.db")\n${first}`, 'a.db': '' });
  expect((await both.run('sql', 'SELECT 1')).text).toContain('several databases: pass --connection jobs.db or a.db');
  expect((await both.run('sql', '--connection', 'a.db', 'SELECT 1')).isError).toBe(false);
});

test.for([
  ['ENVIRONMENT=production', `the app's ENVIRONMENT is "production"`],
  ['DJANGO_SETTINGS_MODULE=other', 'names the settings other, and the code conf'],
])('with %s in .env, nothing is opened', async ([env, reason]) => {
  const settings = 'DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "a.db"}}';
  const app = await openFiles(django({ '.env': env, 'a.db': '' }, settings));
  expect((await app.run('sql', 'SELECT 1')).text).toContain(reason);
});

const LATER = 'SQLALCHEMY_DATABASE_URI = "sqlite:///later.db"';
const refused = (method, line = 5) =>
  `app.py:${line} ${method} may set another SQLALCHEMY_DATABASE_URI, from settings that cannot be read here`;

test.for([
  ['app.config.from_pyfile("a.cfg", silent=True)', {}, 'instance/first.db'],
  ['app.config.from_pyfile("a.cfg")', { 'instance/a.cfg': 'DEBUG = True' }, 'instance/first.db'],
  ['app.config.from_pyfile("a.cfg")', { 'instance/a.cfg': LATER }, 'instance/later.db'],
  ['app.config.from_envvar("CFG")', { '.env': 'CFG=a.cfg', 'instance/a.cfg': LATER }, 'instance/later.db'],
  ['app.config.from_prefixed_env()', { '.env': `FLASK_${LATER}` }, 'instance/later.db'],
  ['app.config.from_envvar("CFG")\napp.config["SQLALCHEMY_DATABASE_URI"] = "sqlite:///b.db"', {}, 'instance/b.db'],
  ['app.config.from_envvar("CFG", silent=True)', {}, refused('from_envvar')],
  ['app.config.from_pyfile("/etc/shop.cfg", silent=True)', {}, refused('from_pyfile')],
  ['if os.getenv("CFG"):\n    app.config.from_pyfile(os.getenv("CFG"))', {}, refused('from_pyfile', 6)],
  ['app.config.from_object(os.environ["CFG"])', {}, refused('from_object')],
  ...[
    [LATER, expect.stringMatching(/^app.py:8 from_object sets another SQLALCHEMY_DATABASE_URI, in a branch/)],
    ['DEBUG = True', 'instance/first.db'],
    [LATER, 'instance/later.db', { '.env': 'MODE=live' }],
  ].map(([setting, expected, files = {}]) => [
    `class Live:\n    ${setting}\nif os.getenv("MODE") == "live":\n    app.config.from_object(Live)`,
    files,
    expected,
  ]),
])('settings that Flask loads later are read, or refused: %s', async ([code, files, expected]) => {
  const start = `import os\nfrom flask import Flask\napp = Flask(__name__, instance_relative_config=True)
app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite:///first.db"\n`;
  const found = await (await openFiles({ 'app.py': `${start}${code}\n`, ...files })).facts('connection');
  expect([...found.map(({ database }) => database), ...gapLines(found)]).toEqual([expected]);
});
