import { expect, test } from 'vitest';
import { callsFrom, callsIn, callsOf, openApp, routerFor, sfc } from '../support.ts';

test.each([
  [
    'tsconfig',
    {
      'tsconfig.json': '{ "extends": "./base" }',
      'base.json': '{ // note\n"compilerOptions": { "paths": { "#lib/*": ["src/lib/*"] } }, }',
    },
  ],
  ['jsconfig', { 'jsconfig.json': { compilerOptions: { baseUrl: 'src', paths: { '#lib/*': ['lib/*'] } } } }],
  [
    'Vite',
    {
      'vite.config.ts': `import { fileURLToPath } from 'node:url'; export default { resolve: { alias: [{ find: '#lib', replacement: fileURLToPath(new URL('./src/lib', import.meta.url)) }] } };`,
    },
  ],
  [
    'webpack',
    {
      'webpack.config.js': `const path = require('path'); module.exports = { resolve: { alias: { '#lib': path.resolve(__dirname, 'src/lib') } } };`,
    },
  ],
])('aliases from %s, through re-exports', async (_, config) => {
  expect(
    await callsFrom(`import { api } from '#lib/index.js'; api.list();`, {
      ...config,
      'src/lib/index.ts': `export * from './all';`,
      'src/lib/all.ts': `export * as api from './users';`,
      'src/lib/users.ts': `enum Paths { Users = '/users' } export const list = () => fetch(Paths.Users);`,
    }),
  ).toEqual(['GET /users ← Home']);
});

test('a package of the same workspace', async () => {
  const files = {
    'web/package.json': { dependencies: { vue: '^3' } },
    'web/src/router.js': routerFor('Home')['src/router.js'],
    'web/src/Home.vue': sfc(`import { list } from '@shop/api'; list();`),
    'packages/api/package.json': { name: '@shop/api' },
    'packages/api/src/index.ts': `export const list = () => fetch('/orders');`,
  };
  expect(await callsIn(files, { options: { dir: 'web' } })).toEqual(['GET /orders ← Home']);
});

test('classes: inheritance, fields, parameter properties, getters and super', async () => {
  expect(
    await callsFrom(`import { Tags, Users } from './api'; new Users('/api').remove(7); new Tags('/api').list();`, {
      'src/api.ts': `abstract class Crud {
          abstract name: string;
          constructor(private root: string) {}
          get path() { return [this.root, this.name].join('/'); }
          list() { return fetch(this.path); }
          remove(id) { return fetch(\`\${this.path}/\${id}\`, { method: 'DELETE' }); }
        }
        export class Users extends Crud { name = 'users'; remove(id) { return super.remove(id); } }
        export class Tags extends Crud { name = 'tags'; }`,
    }),
  ).toEqual(['DELETE /api/users/{param} ← Home', 'GET /api/tags ← Home']);
});

test('a method and a URL that one condition chooses stay paired', async () => {
  expect(
    await callsFrom(`import axios from 'axios'; const { id } = defineProps(['id']);
      let url = '/items';
      if (id) url += '/' + id;
      axios[!id ? 'post' : 'put'](url);`),
  ).toEqual(['POST /items ← Home', 'PUT /items/{id} ← Home']);
});

test('arguments decide branches, and changing state does not', async () => {
  expect(
    await callsFrom(`import { ref } from 'vue';
      function load(kind) { switch (kind) { case 'a': case 'b': return fetch('/ab'); default: return fetch('/other'); } }
      load('a');
      const ready = ref(false); let done = false;
      if (ready.value) fetch('/ready');
      if (done) fetch('/done');
      setTimeout(() => { done = true; });`),
  ).toEqual(['GET /ab ← Home', 'GET /done ← Home', 'GET /ready ← Home']);
});

test('a URL builder whose prefix starts empty', async () => {
  expect(
    await callsFrom(`import { url } from './url'; fetch(url('/api/tags'));`, {
      'src/url.ts': `const parts = { prefix: '' }; export const setPrefix = (prefix) => { parts.prefix = prefix; };
        export const url = (rest) => new URL(parts.prefix + rest, 'http://x.example').toString().replace('http://x.example', '');`,
    }),
  ).toEqual(['GET /api/tags ← Home']);
});

test('a syntax error, a missing import, a cycle and endless recursion cost only their own facts', async () => {
  expect(
    await callsFrom(
      `import { a, loop, spin } from './a'; import { bad } from './bad'; import gone from './gone';\nbad(); gone(); loop(); spin(); a();`,
      {
        'src/a.js': `import { b } from './b'; export * from './b'; export const PATH = '/cycle'; export const a = () => b(); export const spin = () => spin();`,
        'src/b.js': `import { PATH } from './a'; export * from './a'; export const b = () => fetch(PATH);`,
        'src/bad.js': `\nexport const bad = () => fetch('/bad'`,
      },
    ),
  ).toEqual([
    'GET /cycle ← Home',
    '? src/Home.vue:2 import of ./gone not found',
    '? src/bad.js:2 syntax error: Unexpected token, expected ","',
  ]);
});

test('a BOM and CRLF change nothing, and an edit shows in the next answer', async () => {
  const home = (path) => `\uFEFF${sfc(`\nfetch('${path}')`).replaceAll('\n', '\r\n')}`;
  const app = await openApp({ ...routerFor('Home'), 'src/Home.vue': home('/before') });
  expect((await app.facts('call')).map(({ path, line }) => [path, line])).toEqual([['/before', 3]]);
  app.write({ 'src/Home.vue': home('/after-it') });
  expect(await callsOf(app)).toEqual(['GET /after-it ← Home']);
});

test('a property of an object that starts out missing is a parameter', async () => {
  const script = "const send = (recipe) => fetch(`/recipes/${recipe.slug || ''}`); send(null);";
  expect(await callsFrom(script)).toEqual(['GET /recipes/{slug} ← Home']);
});

test("a prop's URL is not paired with the other branch's method", async () => {
  const script = `import axios from 'axios'; const props = defineProps(['store']); const request = { method: 'post', url: props.store }; if (saved) { request.method = 'put'; request.url = saved.url; } axios.request(request);`;
  expect(await callsFrom(script)).toEqual([
    '? src/Home.vue:2 POST to a URL from store',
    '? src/Home.vue:2 PUT to a URL from url',
  ]);
});
