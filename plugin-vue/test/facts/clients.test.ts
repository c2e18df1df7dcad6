import { expect, test } from 'vitest';
import { callsFrom, openApp, routerFor, sfc } from '../support.ts';

test('fetch, axios, ky and ofetch, with their base URLs', async () => {
  expect(
    await callsFrom(`import axios from 'axios'; import ky from 'ky'; import { ofetch } from 'ofetch';
      const { id } = defineProps(['id']);
      fetch('/plain?page=' + id);
      fetch(new Request('/wrapped', { method: 'PUT' }));
      axios.create({ baseURL: '/api/' }).delete(\`items/\${id}\`);
      axios({ url: '/config', method: 'patch' });
      ky.create({ prefixUrl: '/v2' }).post('orders');
      ofetch.create({ baseURL: 'http://localhost:8000/v3' })('/users', { method: 'POST' });
      fetch('https://api.github.com/users');`),
  ).toEqual([
    'DELETE /api/items/{id} ← Home',
    'GET /plain ← Home',
    'GET https://api.github.com/users ← Home',
    'PATCH /config ← Home',
    'POST /v2/orders ← Home',
    'POST /v3/users ← Home',
    'PUT /wrapped ← Home',
  ]);
});

test('a call is placed where its URL is named, with the functions that lead there', async () => {
  const app = await openApp({
    ...routerFor('Home'),
    '.env': 'VITE_API_URL=https://api.example.com/v1\nVITE_SECRET=hunter2',
    'src/http.js': 'export const send = (method, path) => fetch(import.meta.env.VITE_API_URL + path, { method });',
    'src/users.js': `import { send } from './http';\nexport function removeUser(id) {\n  return send('DELETE', \`/users/\${id}\`);\n}`,
    'src/Home.vue': sfc(
      `import { removeUser } from './users'; const drop = (row) => removeUser(row.id);`,
      '<a @click="drop" />',
    ),
  });
  expect([...(await app.facts('call'))]).toEqual([
    {
      layout: false,
      method: 'DELETE',
      path: '/v1/users/{id}',
      assumed: 'VITE_API_URL as in .env',
      file: 'src/users.js',
      line: 3,
      screens: ['src/Home.vue'],
      via: ['drop', 'removeUser'],
    },
  ]);
});

test('globals, app properties and interceptors that are set up in another file', async () => {
  expect(
    await callsFrom(
      `import { inject } from 'vue'; axios.get('users'); inject('billing').get('/invoices');`,
      {
        'src/main.js': `import { createApp } from 'vue'; import base from 'axios';
          window.axios = base.create(); window.axios.defaults.baseURL = '/api';
          const billing = base.create();
          billing.interceptors.request.use((config) => { config.url = '/billing' + config.url; return config; });
          export function start() { const app = createApp({}); app.config.globalProperties.$api = billing; app.provide('billing', billing); }`,
      },
      `<button @click="$api.post('/pay')" />`,
    ),
  ).toEqual(['GET /api/users ← Home', 'GET /billing/invoices ← Home', 'POST /billing/pay ← Home']);
});

test('forms and method overrides', async () => {
  expect(
    await callsFrom(
      `import axios from 'axios'; const body = new FormData(); body.append('_method', 'PUT'); axios.post('/avatar', body);`,
      {},
      `<form action="/items/1" method="post"><input type="hidden" name="_method" value="DELETE"></form>
       <form action="/never" @submit.prevent></form><a href="/elsewhere">x</a>`,
    ),
  ).toEqual(['DELETE /items/1 ← Home', 'PUT /avatar ← Home']);
});

test("the dev proxy's rewrite gives the path that the server sees", async () => {
  const config = `export default { server: { proxy: { '/api': { target: 'http://localhost:8000', rewrite: (path) => path.replace(/^\\/api/, '') } } } };`;
  expect(await callsFrom(`fetch('/api/items')`, { 'vite.config.js': config })).toEqual(['GET /items ← Home']);
});

test("a site address that the server injects is taken as the root of 'api'", async () => {
  expect(await callsFrom('fetch(`${window.APP.base_url}api/songs`);\nfetch(`${window.APP.base_url}/songs`)')).toEqual([
    'GET (base_url)/songs ← Home',
    'GET /api/songs ← Home',
  ]);
});

test('what cannot be resolved is a gap', async () => {
  expect(
    await callsFrom(`import axios from 'axios'; import { client } from 'some-sdk'; const props = defineProps(['next', 'verb']);
axios.create({ baseURL: '/api' }).get(props.next);
client.post('/things');
axios[props.verb]('/any');`),
  ).toEqual([
    'ANY /any ← Home',
    '? src/Home.vue:3 GET to a URL from next',
    '? src/Home.vue:4 POST /things goes through a client that could not be traced',
  ]);
});
