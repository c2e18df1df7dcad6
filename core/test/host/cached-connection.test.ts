import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digestOf } from '../../src/project/stamps.ts';
import { cli } from '../support/cli.ts';
import { tempProject, writeFiles } from '../support/index.ts';
import { laravelApp, packSource } from '../support/packs.ts';

const backwards = (text) => [...text].reverse().join('');

/** Prints the default connection backwards, which no mask hides. Its provider logs that a worker has loaded it. */
const SHOW = `import { isMainThread } from 'node:worker_threads';
if (!isMainThread) console.error('worker');
${packSource(
  'show',
  `adapters: { show: { description: 'Show', live: true, async run({ facts }) {
    const { database, password, parameters } = (await facts('connection')).find(({ isDefault }) => isDefault);
    return [...[database, password ?? parameters.password].join(' ')].reverse().join('');
  } } }`,
)}`;

function project(pack, files) {
  const root = tempProject({ 'webscope.json': { plugins: [pack, './show.js'] }, 'show.js': SHOW, ...files });
  const cache = tempProject();
  return {
    root,
    write: (more) => writeFiles(root, more),
    /** In a new process. */
    async ask(env) {
      const { stdout, stderr } = await cli(['run', 'show'], { cwd: root, env: { WEBSCOPE_CACHE: cache, ...env } });
      return `${backwards(stdout.trim())} ${stderr.includes('worker') ? 'computed' : 'kept'}`;
    },
    stored: () =>
      readdirSync(cache)
        .map((name) => readFileSync(join(cache, name), 'latin1').replaceAll('\0', ''))
        .join(),
  };
}

const dotenv = (password) => `DB_CONNECTION=pgsql\nDB_DATABASE=shop\nDB_PASSWORD=${password}\n`;
const laravel = (password) =>
  project('webscope-plugin-laravel', {
    ...laravelApp(),
    'config/database.php': '<?php return [];',
    '.env': dotenv(password),
  });

const django = (database, variables) =>
  project('webscope-plugin-python', {
    'manage.py': `import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')`,
    'settings.py': `import os, dj_database_url\nKEY = os.environ['SECRET_KEY']\nDATABASES = {'default': ${database}}`,
    '.env': `SECRET_KEY=heron42willow\n${variables}`,
  });
const postgres = (settings) => `{'ENGINE': 'django.db.backends.postgresql', 'NAME': 'shop', ${settings}}`;

test('a connection outlives the process, and its password is read from .env each time', async () => {
  const { ask, write, stored } = laravel('kestrel77marmot');
  expect([await ask(), await ask()]).toEqual(['shop kestrel77marmot computed', 'shop kestrel77marmot kept']);
  expect(stored()).not.toContain('kestrel');
  write({ '.env': dotenv('kestrel78marmot') });
  expect(await ask()).toBe('shop kestrel78marmot computed');
  write({ 'README.md': 'More' });
  expect(await ask()).toBe('shop kestrel78marmot kept');
  write({ 'config/database.php': `<?php return ['default' => 'mariadb'];` });
  expect(await ask()).toBe('shop kestrel78marmot computed');
});

test("it is not kept while .env refers to the process's variables", async () => {
  const { ask } = laravel('${OUTER}');
  expect([await ask({ OUTER: 'one' }), await ask({ OUTER: 'two' })]).toEqual([
    'shop one computed',
    'shop two computed',
  ]);
});

test("Laravel's cached configuration takes over at once, and is not kept", async () => {
  const { root, ask, write, stored } = laravel('kestrel77marmot');
  await ask();
  const file = 'bootstrap/cache/config.php';
  const main = `['driver' => 'pgsql', 'database' => 'frozen', 'password' => 'kestrel77marmot']`;
  write({ [file]: `<?php return ['database' => ['default' => 'main', 'connections' => ['main' => ${main}]]];` });
  expect([await ask(), await ask()]).toEqual(Array(2).fill('frozen kestrel77marmot computed'));
  expect(stored()).not.toContain('frozen');
  rmSync(join(root, file));
  expect(await ask()).toMatch(/^shop /);
});

test.each([
  ['in a URL', 'dj_database_url.config()', 'DATABASE_URL=postgres://app:otter%409@localhost/shop', 'kept'],
  ['in the code', postgres(`'PASSWORD': 'otter@9'`), '', 'computed'],
  ["among the driver's options", postgres(`'OPTIONS': {'password': 'otter@9'}`), '', 'computed'],
  ['put together', postgres(`'PASSWORD': os.environ['HALF'] + '@9'`), 'HALF=otter', 'computed'],
])('a password %s is never written', async (_, database, variables, second) => {
  const { ask, stored } = django(database, variables);
  expect([await ask(), await ask()]).toEqual(['shop otter@9 computed', `shop otter@9 ${second}`]);
  expect(stored()).not.toMatch(/otter|heron/);
});

test('neither an equal value nor the digest of a settings file gives a password away', async () => {
  const { ask, stored } = django(postgres(`'PASSWORD': os.environ['LOGIN']`), 'LOGIN=otter9');
  expect([await ask(), await ask()]).toEqual(Array(2).fill('shop otter9 computed'));
  const kept = django('dj_database_url.config()', 'DATABASE_URL=postgres://app:otter9@localhost/shop');
  await kept.ask();
  expect(kept.stored()).toContain('settings.py');
  expect(kept.stored()).not.toContain(digestOf(readFileSync(join(kept.root, 'settings.py'), 'utf8')));
  expect(stored()).not.toContain('otter');
});
