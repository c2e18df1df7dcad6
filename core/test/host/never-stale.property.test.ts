import { existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from 'webscope/testing';
import { connect } from '../../build/mcp-client.ts';
import { tempProject, writeFiles } from '../support/index.ts';
import { laravelApp } from '../support/packs.ts';

const QUESTIONS = [
  ['overview'],
  ['routes'],
  ['map_back', 'notes'],
  ['map_back', '/notes'],
  ['map', 'notes'],
  ['consumers', 'notes', 'title'],
  ['model', 'Note'],
];

const php = (namespace, code) => `<?php\nnamespace ${namespace};\nuse App\\Models\\Note;\n${code}`;
const controller = (code) => php('App\\Http\\Controllers', `class NoteController { function index() { ${code} } }`);
const routes = (path) => `<?php Route::get('${path}', [App\\Http\\Controllers\\NoteController::class, 'index']);`;
const command = (column) =>
  php('App\\Console', `class Tidy { function run() { Note::query()->update(['${column}' => '']); } }`);
const migration = (column) => `<?php return new class extends Illuminate\\Database\\Migrations\\Migration {
  function up() { Schema::create('notes', function ($t) { $t->string('${column}'); }); } };`;
const model = (table) => `<?php namespace App\\Models;
  class Note extends \\Illuminate\\Database\\Eloquent\\Model { protected $table = '${table}'; }`;
const page = (url) =>
  `<script setup>const load = () => fetch(${url});</script><template><button @click="load">Load</button></template>`;

/** What each file may hold, at first the first. Versions are mostly of one length, and `null` is no file. */
const VERSIONS = {
  'routes/web.php': [routes('/v1/notes'), routes('/v2/notes'), '<?php Route::get(', null],
  'app/Http/Controllers/NoteController.php': [
    controller(`Note::pluck('title');`),
    controller(`Note::pluck('other');`),
    controller(`(new \\App\\Console\\Tidy)->run();`),
    null,
  ],
  'app/Models/Note.php': [model('notes'), model('memos'), null],
  // A search finds it, unless it is binary, and one version of the controller leads to it.
  'app/Console/Tidy.php': ['<?php', command('title'), command('other'), `${command('title')}\0`, null],
  'database/migrations/2025_01_01_000000_notes.php': [migration('title'), migration('other')],
  'src/Notes.vue': [page('import.meta.env.VITE_API_URL + "/notes"'), page('"/v2/notes"'), null],
  'src/Extra.svelte': [null, '<p>Extra</p>'],
  '.env': ['VITE_API_URL=/v1', 'VITE_API_URL=/v2', null],
  '.gitignore': ['vendor', 'vendor\napp/Console'],
  'vendor/acme/admin/composer.json': [null, '{}'],
  'README.md': ['One', 'Two', null],
};

const BASE = {
  ...laravelApp(),
  'composer.json': {
    require: { 'laravel/framework': '^12.0', 'acme/admin': '*' },
    autoload: { 'psr-4': { 'App\\': 'app/' } },
  },
  'package.json': { dependencies: { vue: '^3', 'vue-router': '^4' } },
  'src/main.js': `import { createApp } from 'vue';
    import { createRouter } from 'vue-router';
    import Notes from './Notes.vue';
    createApp({}).use(createRouter({ routes: [{ path: '/notes', component: Notes }] }));`,
};

const request = (url) => `export const save = () => fetch(${url}, { method: 'POST' });`;
const astroPage = (frontmatter, markup = '') => `---\n${frontmatter}\n---\n${markup}`;
const astroConfig = (settings) => `export default { ${settings} };`;
const tsconfig = (folder) => JSON.stringify({ compilerOptions: { paths: { '@lib/*': [`src/${folder}/*`] } } });

/** A page's result outlasts edits to the files that it never looked up. */
const ASTRO = {
  plugins: ['webscope-plugin-astro'],
  questions: [['overview'], ['map_back', 'notes'], ['map_back', '/notes'], ['map_web', 'notes'], ['map_web', 'parts']],
  base: {
    'package.json': { dependencies: { astro: '^5' } },
    'src/pages/api/notes.ts': 'export const POST = () => new Response();',
    'src/pages/notes.astro': astroPage(
      `import Form from '../Form.astro'; import { save } from '@lib/api'; save();`,
      '<Form />',
    ),
    'src/pages/parts.astro': astroPage(
      `for (const part of Object.values(import.meta.glob('../parts/*.ts', { eager: true }))) part.save();`,
    ),
    'src/other/api.ts': request(`'/api/other'`),
  },
  versions: {
    'src/Form.astro': [
      '<form method="post" action="/api/notes" />',
      '<form method="post" action="/api/memos" />',
      null,
    ],
    'src/lib/api.ts': [`export * from './send';`, request(`'/api/memos'`), null],
    'src/lib/send.js': [
      request(`import.meta.env.PUBLIC_API + '/notes'`),
      request(`'/api/memos'`),
      'export const (',
      null,
    ],
    'src/lib/send.ts': [null, request(`'/api/typed'`)],
    'src/parts/one.ts': [request(`'/api/notes'`), request(`'/api/memos'`), null],
    'tsconfig.json': [tsconfig('lib'), tsconfig('other')],
    'astro.config.mjs': [
      astroConfig(''),
      astroConfig(`base: '/app'`),
      astroConfig(`output: 'server'`),
      astroConfig(`vite: { server: { proxy: { '/api': 'http://localhost:8000/v2' } } }`),
    ],
    '.env': ['PUBLIC_API=/api', 'PUBLIC_API=/v2'],
  },
};

const APPS = {
  'Laravel + Vue': {
    plugins: ['webscope-plugin-laravel', 'webscope-plugin-vue'],
    questions: QUESTIONS,
    base: BASE,
    versions: VERSIONS,
  },
  Astro: ASTRO,
};

/** It keeps the time of modification, as an archive or `cp -p` would. */
function put(root, file, text) {
  const path = join(root, file);
  if (text === null) return rmSync(path, { force: true });
  const { atime, mtime } = existsSync(path) ? statSync(path) : { atime: 1, mtime: 1 };
  writeFiles(root, { [file]: text });
  utimesSync(path, atime, mtime);
}

const stepOf = ({ versions, questions }) =>
  fc.record({
    edits: fc.array(fc.tuple(fc.constantFrom(...Object.keys(versions)), fc.integer({ min: 1, max: 11 })), {
      maxLength: 2,
    }),
    restarts: fc.constantFrom(false, false, false, true),
    questions: fc.shuffledSubarray(questions, { minLength: 2, maxLength: 4 }),
  });
const SEEDS = (process.env.SEEDS ?? '18').split(',').map(Number);

test.each(Object.keys(APPS).flatMap((name) => SEEDS.map((seed) => [name, seed])))(
  'after any edits and restarts, an answer is that of a fresh run (%s, seed %i)',
  { timeout: 400_000 },
  async (name, seed) => {
    const app = APPS[name];
    const { plugins, versions } = app;
    const root = tempProject({ ...app.base, 'webscope.json': { plugins } });
    const current = Object.fromEntries(Object.keys(versions).map((file) => [file, 0]));
    for (const [file, [first]] of Object.entries(versions)) put(root, file, first);
    const launch = { cwd: root, env: { WEBSCOPE_CACHE: tempProject() } };
    let server = await connect(launch);
    const distinct = new Set();
    try {
      for (const [index, { edits, restarts, questions }] of fc
        .sample(stepOf(app), { seed, numRuns: 30, unbiased: true })
        .entries()) {
        if (restarts) await server.close();
        for (const [file, choice] of edits) {
          // A file that was changed is put back next, so that the app stays mostly whole.
          current[file] = current[file] === 0 ? 1 + (choice % (versions[file].length - 1)) : 0;
          put(root, file, versions[file][current[file]]);
        }
        if (restarts) server = await connect(launch);
        const fresh = await openProject({ root, plugins });
        for (const [script, ...args] of questions) {
          const { text } = await server.call('run', { script, args });
          expect(text, `step ${index}, ${script}`).toBe((await fresh.run(script, ...args)).text);
          distinct.add(text);
        }
        await fresh.close();
      }
    } finally {
      await server.close();
    }
    expect(distinct.size).toBeGreaterThan(2 * app.questions.length);
  },
);
